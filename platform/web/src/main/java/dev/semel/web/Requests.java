package dev.semel.web;

import io.micronaut.http.HttpRequest;
import io.micronaut.http.ServerHttpRequest;
import io.micronaut.http.body.CloseableAvailableByteBody;
import java.util.concurrent.CompletableFuture;

/** Reads a request's body. */
public final class Requests {

    private Requests() {}

    /** The bytes as they were sent, whatever the content type says. */
    public static CompletableFuture<byte[]> body(HttpRequest<?> request) {
        return ((ServerHttpRequest<?>) request).byteBody().buffer().thenApply(Requests::drain);
    }

    private static byte[] drain(CloseableAvailableByteBody body) {
        try (body) {
            return body.toByteArray();
        }
    }
}
