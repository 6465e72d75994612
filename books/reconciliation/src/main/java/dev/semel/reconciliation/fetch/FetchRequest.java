package dev.semel.reconciliation.fetch;

import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.config.Times;
import dev.semel.config.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which lines to get from the provider: those that it made in this time, or the reports that it announced in it.
 *
 * @param until the first moment that is left out
 * @param subAccounts connected accounts to read, beside those that the books or an earlier fetch know
 * @param announcement the ID of an event. If it is given, only the report that it announces is fetched
 */
public record FetchRequest(
        Instant since,
        Instant until,
        @Nullable List<String> subAccounts,
        @Nullable String announcement) {
    /** Without an end, the newest lines must not be left out because this machine's clock is behind. */
    private static final Duration OPEN_END = Duration.ofDays(1);

    /** From what an operator typed. {@code until} is included. */
    public static FetchRequest parse(
            String since, @Nullable String until, @Nullable String timeZone, List<String> subAccounts, Instant now) {
        ZoneId zone = Values.option("--time-zone", timeZone, Times::zone).orElse(ZoneOffset.UTC);
        Instant start = Values.option("--since", since, text -> Times.parse(text, zone, now))
                .orElseThrow();
        Instant end = Values.option(
                        "--until", until, text -> Times.through(text, zone, now).plusMillis(1))
                .orElse(now.plus(OPEN_END));
        if (!start.isBefore(end) || start.isAfter(now)) {
            throw new BadInputException("--since must be before --until, and not in the future");
        }
        return new FetchRequest(
                start.truncatedTo(ChronoUnit.MILLIS), end.truncatedTo(ChronoUnit.MILLIS), subAccounts, null);
    }

    List<String> namedSubAccounts() {
        return requireNonNullElse(subAccounts, List.of());
    }
}
