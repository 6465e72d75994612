package dev.semel.admin;

import dev.semel.config.Credentials;
import dev.semel.web.Authenticator;
import dev.semel.web.Problem;
import dev.semel.web.Requests;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;

/** Tells which operator a request comes from. */
public record Operators(Credentials credentials) implements Authenticator {
    /** A read-only operator may only GET, so no route can forget to check. */
    @Override
    public String authenticate(HttpRequest<?> request) {
        String operator = Requests.caller(request, credentials::operatorWith, "an operator's token");
        return request.getMethod() == HttpMethod.GET || request.getMethod() == HttpMethod.HEAD
                ? operator
                : requireWriter(operator);
    }

    public String requireWriter(String operator) {
        if (credentials.readOnly().contains(operator)) {
            throw new Problem(403, "Operator " + operator + " is read-only");
        }
        return operator;
    }
}
