package dev.semel.ledger.flow;

import dev.semel.database.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.Nested;

/** The last day's {@link Flow}, which every instance adds to and can read. */
public final class FlowSamples {
    public static final Duration STEP = Duration.ofSeconds(10);
    public static final Duration KEPT = Duration.ofHours(25);

    private FlowSamples() {}

    /** The start of the step in which a time lies. */
    public static Instant floor(Instant time, Duration step) {
        return Instant.ofEpochSecond(time.getEpochSecond() - Math.floorMod(time.getEpochSecond(), step.toSeconds()));
    }

    public static void add(Sql sql, Instant at, Flow flow) {
        if (flow.equals(Flow.NONE)) {
            return;
        }
        sql.update(
                """
                WITH expired AS (DELETE FROM flow_samples WHERE at < ?)
                INSERT INTO flow_samples AS stored VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (at) DO UPDATE
                SET deliveries = stored.deliveries + excluded.deliveries, refusals = stored.refusals + excluded.refusals,
                    examined = stored.examined + excluded.examined, events = stored.events + excluded.events,
                    duplicates = stored.duplicates + excluded.duplicates, waited_ms = stored.waited_ms + excluded.waited_ms,
                    slowest_ms = greatest(stored.slowest_ms, excluded.slowest_ms)
                """,
                at.minus(KEPT),
                floor(at, STEP),
                flow.deliveries(),
                flow.refusals(),
                flow.examined(),
                flow.events(),
                flow.duplicates(),
                flow.waitedMillis(),
                flow.slowestMillis());
    }

    /** One sum for each step from {@code first}, oldest first. */
    public static List<Flow> series(Sql sql, Instant first, Duration step, int steps) {
        List<Flow> series = new ArrayList<>(Collections.nCopies(steps, Flow.NONE));
        record Step(int place, @Nested Flow flow) {}
        sql.list("""
                SELECT floor(extract(epoch FROM at - ?) / ?) AS place, sum(deliveries) AS deliveries, sum(refusals) AS refusals,
                       sum(examined) AS examined, sum(events) AS events, sum(duplicates) AS duplicates,
                       sum(waited_ms) AS waited_millis, max(slowest_ms) AS slowest_millis
                FROM flow_samples WHERE at >= ? AND at < ? GROUP BY 1
                """, Step.class, first, step.toSeconds(), first, first.plus(step.multipliedBy(steps)))
                .forEach(sum -> series.set(sum.place(), sum.flow()));
        return series;
    }

    /**
     * Notes a reading of a running total, and returns how far it rose. A reading that is not the newest gives zero,
     * so any number of instances can report the same one.
     *
     * @param isYoung whether the total was zero a moment ago. If not, its first reading only sets the mark.
     */
    public static long rise(Sql sql, String name, long total, Instant at, boolean isYoung) {
        if (sql.update("INSERT INTO flow_totals VALUES (?, ?, ?) ON CONFLICT DO NOTHING", name, total, at) > 0) {
            sql.update("DELETE FROM flow_totals WHERE at < ?", at.minus(KEPT));
            return isYoung ? total : 0;
        }
        Optional<Long> before =
                sql.first("SELECT total FROM flow_totals WHERE name = ? AND at < ? FOR UPDATE", Long.class, name, at);
        if (before.isEmpty()) {
            return 0;
        }
        sql.update("UPDATE flow_totals SET total = ?, at = ? WHERE name = ?", total, at, name);
        return Math.max(0, total - before.get());
    }

    /** When any total was last read. */
    public static Optional<Instant> lastReading(Sql sql) {
        return sql.first("SELECT at FROM flow_totals ORDER BY at DESC LIMIT 1", Instant.class);
    }
}
