package dev.semel.config;

import dev.semel.common.BadInputException;
import dev.semel.core.Money;
import java.net.URI;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Parsers for the kinds of value that settings take. See {@link Section} for how they refuse one. */
public final class Values {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
    private static final Pattern DURATION = Pattern.compile(
            "(\\d{1,6}) ?(ms|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?)", Pattern.CASE_INSENSITIVE);

    private Values() {}

    public static String text(String value) {
        if (value.isBlank()) {
            throw new IllegalArgumentException("is empty");
        }
        return value;
    }

    public static String name(String value) {
        if (!NAME.matcher(value).matches()) {
            throw new IllegalArgumentException("must be up to 64 letters, digits, dots, hyphens and underscores");
        }
        return value;
    }

    /** Takes the values that match a pattern, and refuses any other with {@code problem}. */
    public static Function<String, String> matching(String pattern, String problem) {
        return value -> {
            if (!value.matches(pattern)) {
                throw new IllegalArgumentException(problem);
            }
            return value;
        };
    }

    public static Secret secret(String value) {
        if (!text(value).equals(value.strip())) {
            throw new IllegalArgumentException("begins or ends with white space; remove it");
        }
        return new Secret(value);
    }

    /** A secret that travels in an HTTP header. */
    public static Secret token(String value) {
        Secret secret = secret(value);
        if (!value.matches("\\p{Print}+")) {
            throw new IllegalArgumentException("must be printable ASCII");
        }
        return secret;
    }

    public static URI url(String value) {
        String expected = "must be an http or https URL, without a user or a password";
        try {
            URI url = new URI(value);
            if (url.getHost() == null
                    || url.getUserInfo() != null
                    || !String.valueOf(url.getScheme()).matches("https?")) {
                throw new IllegalArgumentException(expected);
            }
            if (url.getPort() == 0 || url.getPort() > 65_535) {
                throw new IllegalArgumentException("must have a port from 1 to 65535");
            }
            return url;
        } catch (java.net.URISyntaxException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }

    public static Function<String, Integer> integer(int least, int most) {
        return value -> {
            if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least || Integer.parseInt(value) > most) {
                throw new IllegalArgumentException("must be a whole number from %d to %d".formatted(least, most));
            }
            return Integer.valueOf(value);
        };
    }

    public static boolean flag(String value) {
        if (!value.matches("(?i)true|false")) {
            throw new IllegalArgumentException("must be true or false");
        }
        return Boolean.parseBoolean(value);
    }

    public static Duration duration(String value) {
        Matcher matcher = DURATION.matcher(value);
        if (!matcher.matches() || Long.parseLong(matcher.group(1)) == 0) {
            throw new IllegalArgumentException("must be a length of time such as 30s, 5m, 12h or 35d");
        }
        String unit = matcher.group(2).toLowerCase(Locale.ROOT);
        return Duration.of(
                Long.parseLong(matcher.group(1)),
                switch (unit.charAt(0)) {
                    case 's' -> ChronoUnit.SECONDS;
                    case 'h' -> ChronoUnit.HOURS;
                    case 'd' -> ChronoUnit.DAYS;
                    default -> unit.equals("ms") ? ChronoUnit.MILLIS : ChronoUnit.MINUTES;
                });
    }

    /** Takes the lengths of time that are allowed, and refuses any other with {@code problem}. */
    public static Function<String, Duration> durationThat(Predicate<Duration> isAllowed, String problem) {
        return value ->
                Optional.of(duration(value)).filter(isAllowed).orElseThrow(() -> new IllegalArgumentException(problem));
    }

    /** One of an enum's constants, in any letter case. */
    public static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
        return value -> Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("must be one of "
                        + Arrays.stream(type.getEnumConstants())
                                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                                .collect(Collectors.joining(", "))));
    }

    /** Parses a value that a user may have left out. {@code name} begins the error's sentence. */
    public static <T> Optional<T> option(String name, @Nullable String value, Function<String, T> parser) {
        try {
            return Optional.ofNullable(value).map(parser);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(name + " " + e.getMessage());
        }
    }

    public static Currency currency(String code) {
        try {
            return Money.currency(code);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("must be an ISO 4217 code such as EUR", e);
        }
    }
}
