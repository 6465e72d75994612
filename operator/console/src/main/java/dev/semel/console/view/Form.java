package dev.semel.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a form or a query string, trimmed. A missing field reads as empty. */
public final class Form {
    private static final int MOST_FIELDS = 64;

    private final Map<String, List<String>> fields;

    private Form(Map<String, List<String>> fields) {
        this.fields = fields;
    }

    public static Form ofAddress(HttpRequest<?> request) {
        return parse(requireNonNullElse(request.getUri().getRawQuery(), ""));
    }

    public static Form parse(String encoded) {
        if (encoded.contains("%00") || encoded.indexOf('\0') >= 0) {
            throw new Problem(400, "A field holds a NUL character");
        }
        try {
            return new Form(new QueryStringDecoder(encoded, UTF_8, false, MOST_FIELDS, true).parameters());
        } catch (IllegalArgumentException e) {
            throw new Problem(400, "The form is not well formed");
        }
    }

    public String get(String name) {
        return fields.getOrDefault(name, List.of("")).get(0).strip();
    }

    public @Nullable String orNull(String name) {
        return get(name).isEmpty() ? null : get(name);
    }

    public <T> Optional<T> get(String name, Function<String, T> parser) {
        return Query.parse(name, orNull(name), parser);
    }

    /** The named fields plus some fixed values, in the form that the operator API's parsers take. */
    public Query query(Map<String, String> fixed, String... names) {
        Map<String, String> values = new HashMap<>();
        Stream.of(names).forEach(name -> values.put(name, get(name)));
        values.values().removeIf(String::isEmpty);
        values.putAll(fixed);
        return new Query(values);
    }
}
