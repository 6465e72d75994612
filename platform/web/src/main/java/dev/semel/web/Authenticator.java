package dev.semel.web;

import dev.semel.web.access.RouteRule;
import io.micronaut.http.HttpRequest;
import java.util.concurrent.CompletableFuture;

/** Tells who sent a request, and whether they may. */
public interface Authenticator {
    /** The request attribute that holds the caller's name. */
    String CALLER = "caller";

    /** The caller's name, or a {@link Problem} for one who may not make this request. It must not block. */
    CompletableFuture<String> admit(HttpRequest<?> request, RouteRule rule);
}
