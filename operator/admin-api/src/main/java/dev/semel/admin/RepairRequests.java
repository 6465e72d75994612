package dev.semel.admin;

import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.providers.source.Sources;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.repair.replay.ReplayRequest;
import dev.semel.topics.Topics;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what an operator asks to have replayed or backfilled. Relative times are fixed here, so a restarted job covers the same range. */
public final class RepairRequests {
    static final String[] REPLAY_PARAMETERS = {
        "from",
        "since",
        "until",
        "zone",
        "source",
        "type",
        "payment",
        "partition",
        "from_offset",
        "to_offset",
        "to_topic",
        "to_handler",
        "dry_run"
    };

    private RepairRequests() {}

    public static ReplayRequest replay(Query query, Topics topics, Sources sources, Instant now) {
        ReplayRequest request = new ReplayRequest(
                query.get("from", Values.oneOf(ReplayRequest.Origin.class)).orElse(ReplayRequest.Origin.CLEAN),
                since(query, now).orElse(null),
                until(query, now).orElse(null),
                query.get("source"),
                query.get("type"),
                query.get("payment"),
                query.get("partition", Values.integer(0, 999)).orElse(null),
                query.get("from_offset", RepairRequests::offset).orElse(null),
                query.get("to_offset", RepairRequests::offset).orElse(null),
                query.get("to_topic"),
                query.flag("to_handler"),
                query.flag("dry_run"),
                null);
        request.check(topics, sources);
        return request;
    }

    static BackfillJob.Request backfill(Query query, String name, Sources sources, Instant now) {
        BackfillJob.archiveOf(sources.require(name));
        Instant since = since(query, now).orElseThrow(() -> Problem.badField("since", "is missing"));
        Instant until = until(query, now).orElse(now);
        if (!since.isBefore(until)) {
            throw Problem.badField("since", "must be before until, and not in the future");
        }
        List<String> subAccounts = query.get(
                        "sub_accounts",
                        list -> Stream.of(list.split(",", -1))
                                .map(String::strip)
                                .map(Values::name)
                                .toList())
                .orElse(List.of());
        return new BackfillJob.Request(name, since, until, subAccounts, query.flag("dry_run"));
    }

    private static Optional<Instant> since(Query query, Instant now) {
        return query.get("since", text -> Times.parse(text, zone(query), now));
    }

    /** A date runs through its end. */
    private static Optional<Instant> until(Query query, Instant now) {
        return query.get("until", text -> Times.through(text, zone(query), now).plusMillis(1));
    }

    private static ZoneId zone(Query query) {
        return query.get("zone", Times::zone).orElse(ZoneOffset.UTC);
    }

    private static Long offset(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw new IllegalArgumentException("must be a whole number, 0 or more");
        }
        return Long.valueOf(text);
    }
}
