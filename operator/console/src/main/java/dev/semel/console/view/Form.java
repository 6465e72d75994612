package dev.semel.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.config.Values;
import dev.semel.database.jobs.Upload;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a form or a query string, trimmed. A missing field reads as empty. */
public final class Form {
    private static final int MOST_FIELDS = 128;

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

    public List<String> all(String name) {
        return fields.getOrDefault(name, List.of());
    }

    public @Nullable String orNull(String name) {
        return get(name).isEmpty() ? null : get(name);
    }

    public <T> Optional<T> get(String name, Function<String, T> parser) {
        return Query.parse(name, orNull(name), parser);
    }

    /** An amount that was typed in major units of the form's currency, as the minor units that the operator API takes. */
    public String minorUnits(String name) {
        return get(name, text -> {
                    int decimals = get("currency", Values::currency)
                            .orElseThrow(() -> Problem.badField("currency", "is needed with an amount"))
                            .getDefaultFractionDigits();
                    // A comma before three digits could be grouping.
                    if (!text.matches(
                            "-?\\d{1,12}" + (decimals == 0 ? "" : "(\\.\\d{1,%d}|,\\d{1,2})?".formatted(decimals)))) {
                        throw new IllegalArgumentException(
                                "must be a number with at most %d decimals, and without grouping".formatted(decimals));
                    }
                    return new BigDecimal(text.replace(',', '.'))
                            .movePointRight(decimals)
                            .toBigIntegerExact()
                            .toString();
                })
                .orElse("");
    }

    /** The address of a page with these of the fields, and some others. */
    public String link(String path, List<String> kept, @Nullable String... more) {
        return Links.to(
                path,
                Stream.concat(kept.stream().flatMap(name -> Stream.of(name, get(name))), Stream.of(more))
                        .toArray(String[]::new));
    }

    /** The named fields plus some fixed values, in the form that the operator API's parsers take. */
    public Query query(Map<String, String> fixed, String... names) {
        Map<String, String> values = new HashMap<>();
        Stream.of(names).forEach(name -> values.put(name, get(name)));
        values.putAll(fixed);
        values.values().removeIf(String::isEmpty);
        return new Query(values);
    }

    /** The page's script has sent the files in pieces, and lists them in the form. */
    public List<Upload> uploads() {
        try {
            return Arrays.asList(requireNonNullElse(Json.read(get("uploads"), Upload[].class), new Upload[0]));
        } catch (UncheckedIOException e) {
            throw new BadInputException("No file arrived. Uploading needs JavaScript; without it, use the command");
        }
    }
}
