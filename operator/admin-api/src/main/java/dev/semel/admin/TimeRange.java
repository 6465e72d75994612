package dev.semel.admin;

import dev.semel.config.Times;
import dev.semel.web.Query;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The times that a job covers. Relative ones are fixed here, so that a restarted job covers the same range. */
record TimeRange(@Nullable Instant since, @Nullable Instant until) {
    /** The end is exclusive, and a date given for it runs through that day. */
    static TimeRange of(@Nullable String since, @Nullable String until, String zone, Instant now) {
        return new TimeRange(
                Query.parse("since", since, text -> Times.parse(text, zoneOf(zone), now))
                        .orElse(null),
                Query.parse(
                                "until",
                                until,
                                text -> Times.through(text, zoneOf(zone), now).plusMillis(1))
                        .orElse(null));
    }

    private static ZoneId zoneOf(String name) {
        return Query.parse("zone", name, Times::zone).orElseThrow();
    }
}
