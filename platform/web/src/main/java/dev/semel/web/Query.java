package dev.semel.web;

import dev.semel.config.Values;
import io.micronaut.http.HttpRequest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. An unknown one is refused, because a misspelt filter would return everything. */
public final class Query {
    private static final int DEFAULT_LIMIT = 50;
    private static final int HIGHEST_LIMIT = 1_000;

    private final Map<String, String> values = new HashMap<>();

    public Query(HttpRequest<?> request, String... known) {
        request.getParameters().forEach((name, given) -> {
            if (!Arrays.asList(known).contains(name)) {
                throw new Problem(400, "Unknown query parameter. This route takes: " + String.join(", ", known));
            }
            if (given.size() > 1) {
                throw Problem.badField(name, "is given twice");
            }
            given.stream().filter(value -> !value.isEmpty()).forEach(value -> values.put(name, text(name, value)));
        });
    }

    /** PostgreSQL holds no NUL in text, so nothing can be found by one. */
    public static String text(String name, String value) {
        if (value.indexOf('\0') >= 0) {
            throw Problem.badField(name, "holds a NUL character");
        }
        return value;
    }

    public @Nullable String get(String name) {
        return values.get(name);
    }

    /** The parser refuses a value with an {@link IllegalArgumentException} that ends a sentence about it. */
    public <T> Optional<T> get(String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(values.get(name)).map(parser);
        } catch (IllegalArgumentException e) {
            throw Problem.badField(name, String.valueOf(e.getMessage()));
        }
    }

    public int limit() {
        return get("limit", Values.integer(1, HIGHEST_LIMIT)).orElse(DEFAULT_LIMIT);
    }

    public boolean flag(String name) {
        return get(name, Values::flag).orElse(false);
    }
}
