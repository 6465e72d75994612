package dev.semel.api.http;

import dev.semel.config.Credentials;
import dev.semel.web.Authenticator;
import dev.semel.web.Requests;
import io.micronaut.http.HttpRequest;

/** Tells which merchant a request comes from. */
public record Merchants(Credentials credentials) implements Authenticator {
    @Override
    public String authenticate(HttpRequest<?> request) {
        return Requests.caller(request, credentials::merchantWith, "a merchant's API key");
    }
}
