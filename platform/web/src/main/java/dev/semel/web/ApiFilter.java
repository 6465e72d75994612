package dev.semel.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.semel.common.Json;
import dev.semel.web.access.AccessTable;
import dev.semel.web.access.RouteRule;
import io.micronaut.context.BeanContext;
import io.micronaut.context.annotation.Requires;
import io.micronaut.core.naming.NameUtils;
import io.micronaut.http.HttpHeaders;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ResponseFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.web.router.MethodBasedRouteMatch;
import io.micronaut.web.router.RouteAttributes;
import io.micronaut.web.router.UriRouteMatch;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Authenticates a request before any other part of it is read, and writes a record that a route returns as JSON. It
 * refuses a body or an option that the route would ignore, because an ignored {@code dry_run} is the real thing.
 */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Requires(beans = Authenticator.class)
record ApiFilter(BeanContext beans) {
    /** The request attribute that holds the bytes of a route's {@link Body}. */
    static final String BODY = "body";

    /** Many clients send an empty object when they have nothing to send. */
    private static final Pattern EMPTY_BODY = Pattern.compile("\\s*+(?:\\{\\s*+}\\s*+)?");

    @RequestFilter
    CompletableFuture<HttpRequest<?>> admit(HttpRequest<?> request) {
        if (!(RouteAttributes.getRouteMatch(request).orElse(null) instanceof UriRouteMatch<?, ?> route)) {
            return CompletableFuture.completedFuture(request);
        }
        RouteRule rule = AccessTable.ruleFor(
                        request.getMethodName(),
                        route.getRouteInfo().getUriMatchTemplate().toString())
                .orElseThrow(
                        () -> new Problem(403, "This route has no entry in the access table, so nobody may call it"));
        request.setAttribute(AccessTable.RULE, rule);
        // A page applies its rule itself, since it must first look up the session.
        if (!route.hasStereotype(AuthenticatedBy.class)) {
            return CompletableFuture.completedFuture(request);
        }
        Authenticator authenticator = (Authenticator)
                beans.getBean(route.classValue(AuthenticatedBy.class).orElseThrow());
        return authenticator
                .admit(request, rule)
                .thenCompose(caller -> readBody(request.setAttribute(Authenticator.CALLER, caller), route));
    }

    private static CompletableFuture<HttpRequest<?>> readBody(
            HttpRequest<?> request, MethodBasedRouteMatch<?, ?> route) {
        if (request.getMethod() == HttpMethod.POST && !takes(route, RequestBean.class)) {
            Query.requireNoneOf(request, bodyFields(route));
        }
        if (takes(route, Body.class)) {
            return Requests.body(request).thenApply(body -> request.setAttribute(BODY, body));
        }
        if (announcesBody(request) && !readsItsOwnBody(route)) {
            return Requests.body(request).thenApply(body -> {
                requireEmpty(body, route);
                return request;
            });
        }
        return CompletableFuture.completedFuture(request);
    }

    private static boolean takes(MethodBasedRouteMatch<?, ?> route, Class<? extends Annotation> part) {
        return Stream.of(route.getArguments()).anyMatch(argument -> argument.isAnnotationPresent(part));
    }

    /** A payment write reads its own body, and without an amount it takes the whole. */
    private static Stream<String> bodyFields(MethodBasedRouteMatch<?, ?> route) {
        return Stream.concat(
                Stream.of("dry_run", "amount"),
                Stream.of(route.getArguments())
                        .filter(argument -> argument.isAnnotationPresent(Body.class)
                                && argument.getType().isRecord())
                        .flatMap(argument -> Stream.of(argument.getType().getRecordComponents()))
                        .map(field -> NameUtils.underscoreSeparate(field.getName(), true)));
    }

    private static boolean announcesBody(HttpRequest<?> request) {
        return request.getContentLength() > 0 || request.getHeaders().contains(HttpHeaders.TRANSFER_ENCODING);
    }

    private static boolean readsItsOwnBody(MethodBasedRouteMatch<?, ?> route) {
        return Stream.of(route.getArguments()).anyMatch(argument -> argument.getType() == HttpRequest.class);
    }

    private static void requireEmpty(byte[] body, MethodBasedRouteMatch<?, ?> route) {
        if (EMPTY_BODY.matcher(new String(body, ISO_8859_1)).matches()) {
            return;
        }
        List<String> options = Stream.of(route.getArguments())
                .filter(argument -> argument.isAnnotationPresent(RequestBean.class))
                .flatMap(argument -> Query.namesOf(argument.getType()).stream())
                .toList();
        throw new Problem(
                400,
                "This route takes no body"
                        + (options.isEmpty()
                                ? ""
                                : ". Give its options as query parameters: " + String.join(", ", options)));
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
