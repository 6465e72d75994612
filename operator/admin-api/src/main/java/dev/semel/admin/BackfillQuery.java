package dev.semel.admin;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.semel.config.Values;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Source;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.http.annotation.QueryValue;
import io.swagger.v3.oas.annotations.Parameter;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which events to fetch.
 *
 * @param since a date, a time, or a span before now. Default: as far as the provider lists, but not from before Semel had the source
 * @param until like since. A date runs through its end
 * @param subAccounts more connected accounts to read, separated by commas
 */
public record BackfillQuery(
        @QueryValue @Nullable String since,
        @QueryValue @Nullable String until,
        @QueryValue(defaultValue = "UTC") String zone,

        @QueryValue @Parameter(allowEmptyValue = true) @Nullable
        String subAccounts,

        @QueryValue boolean dryRun) {
    BackfillJob.Request request(Books books, Source source) {
        BackfillJob.archiveOf(source);
        Instant now = books.now();
        TimeRange range = TimeRange.of(since, until, zone, now);
        Instant start = requireNonNullElseGet(
                range.since(), () -> books.transaction(sql -> BackfillJob.defaultSince(sql, source, now)));
        Instant end = requireNonNullElse(range.until(), now);
        if (!start.isBefore(end)) {
            throw Problem.badField("since", "must be before until, and not in the future");
        }
        List<String> names = Query.parse(
                        "sub_accounts",
                        subAccounts,
                        list -> Stream.of(list.split(",", -1))
                                .map(String::strip)
                                .map(Values::name)
                                .toList())
                .orElse(List.of());
        return new BackfillJob.Request(source.name(), start, end, names, dryRun);
    }
}
