package dev.semel.web;

import dev.semel.common.Json;
import io.micronaut.context.BeanContext;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ResponseFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.web.router.MethodBasedRouteMatch;
import io.micronaut.web.router.RouteAttributes;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Authenticates a request before any other part of it is read, and writes a record that a route returns as JSON. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Requires(beans = Authenticator.class)
record ApiFilter(BeanContext beans) {
    /** The request attribute that holds the bytes of a route's {@link Body}. */
    static final String BODY = "body";

    @RequestFilter
    CompletableFuture<HttpRequest<?>> admit(HttpRequest<?> request) {
        if (RouteAttributes.getRouteMatch(request).orElse(null) instanceof MethodBasedRouteMatch<?, ?> route
                && route.hasStereotype(AuthenticatedBy.class)) {
            Authenticator authenticator = (Authenticator)
                    beans.getBean(route.classValue(AuthenticatedBy.class).orElseThrow());
            request.setAttribute(Authenticator.CALLER, authenticator.authenticate(request));
            if (Stream.of(route.getArguments()).anyMatch(argument -> argument.isAnnotationPresent(Body.class))) {
                return Requests.body(request).thenApply(body -> request.setAttribute(BODY, body));
            }
        }
        return CompletableFuture.completedFuture(request);
    }

    @ResponseFilter
    MutableHttpResponse<?> write(MutableHttpResponse<?> response) {
        if (RouteAttributes.getHeadBody(response).orElse(null) instanceof Record) {
            return Responses.json(response.code(), new byte[0]).body(null);
        }
        return response.body() instanceof Record answer
                ? Responses.json(response.code(), Json.bytes(answer))
                : response;
    }
}
