package dev.semel.api.http;

import dev.semel.config.Credentials;
import dev.semel.web.Requests;
import io.micronaut.http.HttpRequest;

/** Tells which merchant a request comes from. */
public record Merchants(Credentials credentials) {
    String of(HttpRequest<?> request) {
        return Requests.caller(request, credentials::merchantWith, "a merchant's API key");
    }
}
