package dev.semel.api.http;

import dev.semel.config.Credentials;
import dev.semel.web.Authenticator;
import dev.semel.web.BearerTokens;
import dev.semel.web.Problem;
import dev.semel.web.access.RouteRule;
import io.micronaut.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Tells which merchant a request comes from, and holds its key to its scopes. */
public final class Merchants implements Authenticator {
    /** The request attribute that holds the key's name. */
    static final String KEY_NAME = "key-name";

    private final BearerTokens keys = new BearerTokens("a merchant's API key", System::nanoTime);
    private final Supplier<Credentials> credentials;

    public Merchants(Supplier<Credentials> credentials) {
        this.credentials = credentials;
    }

    @Override
    public CompletableFuture<String> admit(HttpRequest<?> request, RouteRule rule) {
        return keys.holder(request, credentials.get()::keyWith).thenApply(key -> {
            if (!rule.permission().isAmong(key.scopes())) {
                throw new Problem(
                                403,
                                "The key %s lacks the scope %s. Nothing was done"
                                        .formatted(key.name(), rule.permission()))
                        .with("code", "scope_missing");
            }
            request.setAttribute(KEY_NAME, key.fullName());
            return key.merchant();
        });
    }
}
