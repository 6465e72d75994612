package dev.semel.web;

import io.micronaut.http.HttpRequest;

/** Tells who sent a request. */
public interface Authenticator {
    /** The request attribute that holds the caller's name. */
    String CALLER = "caller";

    /** The caller's name. Throws a {@link Problem} for one who may not make this request. */
    String authenticate(HttpRequest<?> request);
}
