package dev.semel.web;

import io.micronaut.http.HttpRequest;
import io.micronaut.http.ServerHttpRequest;
import io.micronaut.http.body.CloseableAvailableByteBody;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Reads the parts of a request, and answers 400 or 401 for one that is wrong. */
public final class Requests {
    private static final String BEARER = "Bearer ";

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

    /** The name of whoever holds the request's bearer token. */
    public static String caller(HttpRequest<?> request, Function<String, Optional<String>> holder, String wanted) {
        return request.getHeaders()
                .getAuthorization()
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .flatMap(
                        header -> holder.apply(header.substring(BEARER.length()).strip()))
                .orElseThrow(() -> new Problem(401, "Send " + wanted + " as Authorization: Bearer")
                        .header("WWW-Authenticate", "Bearer"));
    }
}
