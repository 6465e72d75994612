package dev.semel.providers.signature;

import dev.semel.providers.Request;
import dev.semel.providers.support.Texts;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where a request carries its signed time. */
public record Timestamp(HeaderField field, Format format) {
    public enum Format {
        SECONDS,
        MILLISECONDS,
        ISO8601
    }

    private static final Pattern SECONDS = Pattern.compile("\\d{1,12}");
    private static final Pattern MILLISECONDS = Pattern.compile("\\d{1,15}");

    public static Timestamp seconds(String header, String prefix) {
        return new Timestamp(new HeaderField(header, prefix), Format.SECONDS);
    }

    /** As it was sent, which is what is signed; empty if there is none. */
    String textIn(Request request) {
        List<String> values = field.valuesIn(request);
        return values.isEmpty() ? "" : values.get(values.size() - 1);
    }

    Optional<Instant> parse(String text) {
        return switch (format) {
            case SECONDS -> number(SECONDS, text).map(Instant::ofEpochSecond);
            case MILLISECONDS -> number(MILLISECONDS, text).map(Instant::ofEpochMilli);
            case ISO8601 -> Texts.time(text);
        };
    }

    String write(Instant time) {
        return switch (format) {
            case SECONDS -> Long.toString(time.getEpochSecond());
            case MILLISECONDS -> Long.toString(time.toEpochMilli());
            case ISO8601 -> time.truncatedTo(ChronoUnit.SECONDS).toString();
        };
    }

    private static Optional<Long> number(Pattern digits, String text) {
        return digits.matcher(text).matches() ? Optional.of(Long.parseLong(text)) : Optional.empty();
    }
}
