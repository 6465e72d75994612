package dev.semel.web;

import dev.semel.common.Json;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;

/** Responses in Semel's own JSON. */
public final class Responses {
    private Responses() {}

    public static MutableHttpResponse<byte[]> json(Object body) {
        return json(200, Json.bytes(body));
    }

    public static MutableHttpResponse<byte[]> json(int status, byte[] body) {
        return HttpResponse.status(HttpStatus.valueOf(status))
                .contentType(status < 400 ? MediaType.APPLICATION_JSON : MediaType.APPLICATION_JSON_PROBLEM)
                .header("Cache-Control", "no-store")
                .header("X-Content-Type-Options", "nosniff")
                .body(body);
    }
}
