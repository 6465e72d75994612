package dev.semel.config;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** A setting that can change on given dates, so that reading old events again does not rewrite the past. */
public final class Dated<T> implements Function<Instant, T> {
    private final NavigableMap<Instant, T> from = new TreeMap<>();

    /** Reads {@code key}, and under {@code key-from} any dates with the value that holds from each. */
    public Dated(Section section, String key, Function<String, T> parser, T ifMissing) {
        from.put(Instant.MIN, section.required(key, parser).orElse(ifMissing));
        Section changes = section.section(key + "-from");
        for (String date : changes.names()) {
            Optional<T> value = changes.required(date, parser);
            try {
                Instant start = Times.absolute(date, ZoneOffset.UTC);
                value.ifPresent(it -> from.put(start, it));
            } catch (IllegalArgumentException e) {
                changes.report(date, String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    public T apply(Instant at) {
        return requireNonNull(from.floorEntry(at)).getValue();
    }
}
