package dev.semel.web;

import io.micronaut.context.annotation.Primary;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.server.exceptions.response.ErrorContext;
import io.micronaut.http.server.exceptions.response.ErrorResponseProcessor;
import jakarta.inject.Singleton;

/** Micronaut's own errors as problems. Its messages can quote the request, so they are left out. */
@Singleton
@Primary
final class FrameworkErrors implements ErrorResponseProcessor<byte[]> {
    @Override
    public MutableHttpResponse<byte[]> processResponse(ErrorContext context, MutableHttpResponse<?> response) {
        String detail = switch (response.code()) {
            case 404 -> "No such route";
            case 405 -> "This route does not take that method";
            case 413 -> "The request is larger than this port accepts";
            default -> response.code() < 500 ? "The request is not well formed" : "Semel failed; its log has the cause";
        };
        return response.contentType(MediaType.APPLICATION_JSON_PROBLEM)
                .body(new Problem(response.code(), detail).body());
    }
}
