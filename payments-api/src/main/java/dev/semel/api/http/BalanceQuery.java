package dev.semel.api.http;

import dev.semel.ledger.query.JournalTime;
import io.micronaut.http.annotation.QueryValue;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Which entries to sum.
 *
 * @param asOf a date (through its end), a time, or a span before now
 * @param by whether an entry counts from when the money moved, or from when it was booked
 * @param zone the time zone of a date
 */
public record BalanceQuery(
        @QueryValue @Nullable String asOf,
        @QueryValue(defaultValue = "occurred") JournalTime by,
        @QueryValue(defaultValue = "UTC") ZoneId zone) {}
