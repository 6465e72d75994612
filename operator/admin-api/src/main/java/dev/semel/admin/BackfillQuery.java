package dev.semel.admin;

import static java.util.Objects.requireNonNullElse;

import dev.semel.config.Values;
import dev.semel.providers.source.Source;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.http.annotation.QueryValue;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which events to fetch.
 *
 * @param since a date, a time, or a span before now. It must be given
 * @param until like since. A date runs through its end
 * @param subAccounts more connected accounts to read, separated by commas
 */
record BackfillQuery(
        @QueryValue @Nullable String since,
        @QueryValue @Nullable String until,
        @QueryValue(defaultValue = "UTC") String zone,
        @QueryValue @Nullable String subAccounts,
        @QueryValue boolean dryRun) {
    BackfillJob.Request request(Source source, Instant now) {
        BackfillJob.archiveOf(source);
        TimeRange range = TimeRange.of(since, until, zone, now);
        if (range.since() == null) {
            throw Problem.badField("since", "is missing");
        }
        Instant end = requireNonNullElse(range.until(), now);
        if (!range.since().isBefore(end)) {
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
        return new BackfillJob.Request(source.name(), range.since(), end, names, dryRun);
    }
}
