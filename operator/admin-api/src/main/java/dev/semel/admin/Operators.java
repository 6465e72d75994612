package dev.semel.admin;

import dev.semel.config.Credentials;
import dev.semel.web.Problem;
import dev.semel.web.Requests;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;

/** Tells which operator a request comes from. */
public record Operators(Credentials credentials) {
    /** A read-only operator may only fetch, so a route cannot let one change something by oversight. */
    String of(HttpRequest<?> request) {
        return request.getMethod() == HttpMethod.GET || request.getMethod() == HttpMethod.HEAD
                ? caller(request)
                : acting(request);
    }

    /** For a request that changes something. */
    String acting(HttpRequest<?> request) {
        return requireWriter(caller(request));
    }

    public String requireWriter(String operator) {
        if (credentials.readOnly().contains(operator)) {
            throw new Problem(403, "Operator " + operator + " is read-only");
        }
        return operator;
    }

    private String caller(HttpRequest<?> request) {
        return Requests.caller(request, credentials::operatorWith, "an operator's token");
    }
}
