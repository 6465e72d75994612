package dev.semel.web;

import dev.semel.common.Json;
import io.micronaut.context.annotation.Factory;
import io.micronaut.context.annotation.Requires;
import io.micronaut.core.convert.ArgumentConversionContext;
import io.micronaut.core.type.Argument;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.bind.binders.AnnotatedRequestArgumentBinder;
import io.micronaut.http.bind.binders.PostponedRequestArgumentBinder;
import io.micronaut.http.bind.binders.RequestArgumentBinder;
import io.micronaut.http.bind.binders.TypedRequestArgumentBinder;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.util.Optional;
import java.util.function.BiFunction;

/** Reads routes' arguments with Semel's own rules and messages, whatever content type the request names. */
@Factory
@Requires(beans = Authenticator.class)
final class ArgumentBinders {
    @Singleton
    RequestArgumentBinder<Record> query() {
        return new Binder<>(
                RequestBean.class, Record.class, (request, argument) -> Query.read(request, argument.getType()));
    }

    @Singleton
    RequestArgumentBinder<byte[]> rawBody() {
        return new Binder<>(Body.class, byte[].class, (request, argument) -> bytes(request));
    }

    @Singleton
    RequestArgumentBinder<Record> jsonBody() {
        return new Binder<>(Body.class, Record.class, (request, argument) -> {
            try {
                return Optional.ofNullable(Json.read(bytes(request), argument.getType()))
                        .orElseThrow(() -> malformed(argument, ""));
            } catch (UncheckedIOException e) {
                throw malformed(argument, Json.placeOf(e));
            }
        });
    }

    private static byte[] bytes(HttpRequest<?> request) {
        return request.getAttribute(ApiFilter.BODY, byte[].class).orElseThrow();
    }

    private static Problem malformed(Argument<?> body, String place) {
        String detail =
                body.getAnnotationMetadata().stringValue(IfMalformed.class).orElseThrow() + place;
        return body.getAnnotationMetadata().isTrue(IfMalformed.class, "namesField")
                ? Problem.badField("body", detail)
                : new Problem(400, detail);
    }

    /** It is postponed, so it runs after {@link ApiFilter} has authenticated the request. */
    private record Binder<A extends Annotation, T>(
            Class<A> annotation, Class<T> type, BiFunction<HttpRequest<?>, Argument<T>, T> reader)
            implements AnnotatedRequestArgumentBinder<A, T>,
                    TypedRequestArgumentBinder<T>,
                    PostponedRequestArgumentBinder<T> {
        @Override
        public Class<A> getAnnotationType() {
            return annotation;
        }

        @Override
        public Argument<T> argumentType() {
            return Argument.of(type);
        }

        @Override
        public BindingResult<T> bind(ArgumentConversionContext<T> context, HttpRequest<?> request) {
            T value = reader.apply(request, context.getArgument());
            return () -> Optional.of(value);
        }
    }
}
