package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.common.OutageException;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One handler's deliveries. Each payment is a lane in which only the first event is due. Every change is made under the
 * lock of the handler's row, so an event that joins a lane and one that leaves it cannot miss each other.
 */
record HandlerQueue(long id, String account) {
    private static final String KEY = "event_id, handler";

    /** What a queue does with an event that it has had before. */
    enum Known {
        /** Only its place is updated. One that was given up for want of a place goes on, now that it has one. */
        STAYS("""
                partition = excluded.partition, record_offset = excluded.record_offset, received_at = excluded.received_at,
                state = CASE WHEN stored.partition < 0 THEN 'WAITING' ELSE stored.state END,
                lane = CASE WHEN stored.due_at IS NULL AND stored.case_id IS NULL THEN excluded.lane ELSE stored.lane END,
                lane_rank = CASE WHEN stored.case_id IS NULL THEN 0 ELSE stored.lane_rank END
                WHERE stored.state IN ('WAITING', 'FAILED')"""),
        /** A place that it has is kept over none, as the clean topic may hold it after all. */
        GOES_AGAIN("""
                partition = CASE WHEN excluded.partition < 0 THEN stored.partition ELSE excluded.partition END,
                record_offset = CASE WHEN excluded.partition < 0 THEN stored.record_offset ELSE excluded.record_offset END,
                lane_rank = excluded.lane_rank, received_at = excluded.received_at, state = 'WAITING', unlogged = true,
                queued_at = CASE WHEN stored.state = 'WAITING' THEN stored.queued_at ELSE excluded.queued_at END,
                due_at = NULL, failures = 0, failing_since = NULL""");

        private final String update;

        Known(String update) {
            this.update = update;
        }
    }

    /** Finds or makes a handler's queue. A renamed source takes over the queue of its old name. */
    static HandlerQueue of(Sql sql, Handlers configured, Handler handler, Instant now) {
        return find(sql, handler).orElseGet(() -> {
            sql.update(
                    """
                    UPDATE handlers SET source = ?
                    WHERE id = (SELECT min(id) FROM handlers WHERE account = ? AND source <> ALL(?))
                    """,
                    handler.source(),
                    handler.account(),
                    configured.bySource().keySet());
            sql.update(
                    """
                    INSERT INTO handlers (source, account, since_fixed, since) VALUES (?, ?, ?::timestamptz, ?)
                    ON CONFLICT (source, account) DO NOTHING
                    """,
                    handler.source(),
                    handler.account(),
                    handler.from(),
                    requireNonNullElse(handler.from(), now.truncatedTo(ChronoUnit.MILLIS)));
            return find(sql, handler).orElseThrow();
        });
    }

    static Optional<HandlerQueue> find(Sql sql, Handler handler) {
        return sql.first(
                "SELECT id, account FROM handlers WHERE source = ? AND account = ?",
                HandlerQueue.class,
                handler.source(),
                handler.account());
    }

    HandlerRow row() {
        return new HandlerRow(id);
    }

    /** Answers with the moment from which the handler gets events. */
    Instant lock(Sql sql) {
        // A plan made while the table was empty would otherwise scan it whole, until it is next analysed.
        sql.update("SET LOCAL enable_seqscan = off");
        return sql.first("SELECT since FROM handlers WHERE id = ? FOR UPDATE", Instant.class, id)
                .orElseThrow(HandlerQueue::lost);
    }

    static OutageException lost() {
        return new OutageException("PostgreSQL", "it has lost a handler, as after a restore");
    }

    void add(Sql sql, Collection<Delivery> deliveries, Known known, Instant now) {
        Map<String, Delivery> distinct = new TreeMap<>();
        deliveries.forEach(delivery -> distinct.putIfAbsent(delivery.eventId(), delivery));
        Delivery.COLUMNS.insert(sql, distinct.values(), "ON CONFLICT (" + KEY + ") DO UPDATE SET " + known.update);
        Map<String, String> heads = idleHeads(sql, distinct.values());
        if (!heads.isEmpty()) {
            // An event that is queued again goes before the one that was first.
            makeDue(sql, sql.list("""
                    SELECT overtaken.event_id FROM unnest(?) AS touched (name), LATERAL (
                        SELECT event_id, due_at FROM deliveries WHERE handler = ? AND lane = name AND state IN ('WAITING', 'FAILED') OFFSET 0) overtaken
                    WHERE due_at IS NOT NULL
                    """, String.class, heads.keySet(), id), null);
        }
        makeDue(sql, heads.values(), now);
    }

    /** Queues events that have no place on the clean topic. Their lanes then go in the order of receipt. */
    void addByReceipt(Sql sql, List<Delivery> deliveries, Instant now) {
        sql.update(
                "UPDATE deliveries SET lane_rank = " + Delivery.RANK_BY_RECEIPT
                        + " WHERE handler = ? AND lane = ANY(?) AND lane_rank = 0 AND state IN ('WAITING', 'FAILED')",
                id,
                deliveries.stream().map(Delivery::lane).distinct().toList());
        add(sql, deliveries, Known.GOES_AGAIN, now);
        // One from before a restore may have been sent without a trace, so it does not go as a first attempt.
        sql.update("""
            UPDATE deliveries SET attempts = 1
            WHERE event_id = ANY(?) AND handler = ? AND attempts = 0 AND received_at <= (SELECT restored_at FROM handlers WHERE id = handler)
            """, deliveries.stream().map(Delivery::eventId).toList(), id);
    }

    void replace(Sql sql, List<Delivery> changed) {
        Delivery.COLUMNS.replace(sql, changed, KEY);
    }

    /** Makes the first event of every lane due, and no other. */
    void scheduleAll(Sql sql, Instant now) {
        sql.allowLongStatements();
        sql.update("""
            UPDATE deliveries d SET due_at = CASE WHEN goes THEN ?::timestamptz END
            FROM (SELECT event_id, state = 'WAITING' AND row_number() OVER (PARTITION BY lane ORDER BY lane_rank, record_offset) = 1 AS goes
                  FROM deliveries WHERE handler = ? AND state IN ('WAITING', 'FAILED')) queued
            WHERE d.handler = ? AND d.event_id = queued.event_id AND (d.due_at IS NOT NULL) <> goes
            """, now, id, id);
    }

    /** Events that have not failed yet. They are due whatever the clock says, which may have stepped back. */
    List<Delivery> fresh(Sql sql, boolean newestFirst, Collection<String> busyLanes, int limit) {
        return sql.list(
                Delivery.SELECT
                        + "WHERE handler = ? AND failures = 0 AND due_at IS NOT NULL AND lane <> ALL(?) ORDER BY due_at %s LIMIT ?"
                                .formatted(newestFirst ? "DESC" : "ASC"),
                Delivery.class,
                id,
                busyLanes,
                limit);
    }

    /** Failed events whose wait is over, longest overdue first. */
    List<Delivery> retries(Sql sql, Collection<String> busyLanes, int limit, Instant now) {
        return sql.list(
                Delivery.SELECT
                        + "WHERE handler = ? AND failures > 0 AND due_at <= ? AND lane <> ALL(?) ORDER BY due_at LIMIT ?",
                Delivery.class,
                id,
                now,
                busyLanes,
                limit);
    }

    /** Counts the attempts that are about to be made. Answers with the IDs of the events that are still due. */
    Set<String> countAttempts(Sql sql, Collection<String> eventIds) {
        return eventIds.isEmpty()
                ? Set.of()
                : Set.copyOf(sql.list(
                        "UPDATE deliveries SET attempts = attempts + 1 WHERE event_id = ANY(?) AND handler = ? AND due_at IS NOT NULL RETURNING event_id",
                        String.class,
                        eventIds,
                        id));
    }

    /** Answers with how many were given up. */
    int record(Sql sql, List<DeliveryOutcome> outcomes, Backoff backoff, Instant now) {
        Map<String, DeliveryOutcome> byEvent = outcomes.stream()
                .collect(Collectors.toMap(outcome -> outcome.delivery().eventId(), outcome -> outcome));
        Map<String, Delivery> before = new HashMap<>();
        List<Delivery> changed = new ArrayList<>();
        for (Delivery stored : sql.list(
                Delivery.SELECT + "WHERE event_id = ANY(?) AND handler = ?", Delivery.class, byEvent.keySet(), id)) {
            DeliveryOutcome outcome = requireNonNull(byEvent.get(stored.eventId()));
            // A commit whose answer was lost has recorded it already.
            if (!stored.latest().contains(outcome.attempt())) {
                before.put(stored.eventId(), stored);
                changed.add(stored.after(outcome, backoff, now));
            }
        }
        Map<String, String> refused = new HashMap<>();
        EventFailure.among(sql, changed, part -> replace(sql, part))
                .forEach(failure -> refused.put(
                        failure.delivery().eventId(), "its attempt cannot be recorded: " + failure.cause()));
        List<NewCase> opened = new ArrayList<>();
        for (Delivery after : changed) {
            String refusal = refused.get(after.eventId());
            String was = requireNonNull(before.get(after.eventId())).standing().caseId();
            String is = refusal == null ? after.standing().caseId() : setAside(sql, after);
            if (was != null && !was.equals(is)) {
                Cases.closeByItself(
                        sql, List.of(was), is == null ? "The event was delivered" : "It failed again; see " + is, now);
            }
            if (is != null && !is.equals(was)) {
                String error =
                        requireNonNull(byEvent.get(after.eventId())).attempt().error();
                opened.add(UndeliveredCases.givenUp(sql, this, after, refusal == null ? error : refusal));
            }
        }
        Cases.open(sql, opened, now);
        makeDue(sql, idleHeads(sql, changed).values(), now);
        return opened.size();
    }

    /** Gives an event up with the smallest change to its row. Answers with its case's ID. */
    private String setAside(Sql sql, Delivery delivery) {
        String caseId = UndeliveredCases.idOf(delivery);
        sql.update(
                "UPDATE deliveries SET state = 'FAILED', due_at = NULL, case_id = ? WHERE event_id = ? AND handler = ?",
                caseId,
                delivery.eventId(),
                id);
        return caseId;
    }

    /** Skips the events whose cases an operator has resolved, so that their payments' later events can go. */
    void skipResolved(Sql sql, Instant now) {
        List<Delivery> skipped = sql.list("""
                UPDATE deliveries SET state = 'SKIPPED', case_id = NULL, unlogged = true
                WHERE handler = ? AND case_id IS NOT NULL AND state <> 'WAITING'
                  AND (SELECT c.state FROM cases c WHERE c.id = case_id) <> 'OPEN'
                RETURNING\s""" + Delivery.FIELDS, Delivery.class, id);
        makeDue(sql, idleHeads(sql, skipped).values(), now);
    }

    /** By lane, the first events that could go and are not due yet. */
    private Map<String, String> idleHeads(Sql sql, Collection<Delivery> touched) {
        return touched.isEmpty()
                ? Map.of()
                : sql.map(
                        """
                    SELECT name, event_id FROM (SELECT DISTINCT lane FROM deliveries WHERE event_id = ANY(?) AND handler = ?) touched (name), LATERAL (
                        SELECT event_id, state, due_at FROM deliveries
                        WHERE handler = ? AND lane = name AND state IN ('WAITING', 'FAILED')
                        ORDER BY lane_rank, record_offset LIMIT 1) head
                    WHERE state = 'WAITING' AND due_at IS NULL
                    """,
                        String.class,
                        String.class,
                        touched.stream().map(Delivery::eventId).toList(),
                        id,
                        id);
    }

    private void makeDue(Sql sql, Collection<String> eventIds, @Nullable Instant at) {
        if (!eventIds.isEmpty()) {
            sql.update(
                    "UPDATE deliveries SET due_at = ?::timestamptz WHERE event_id = ANY(?) AND handler = ?",
                    at,
                    eventIds,
                    id);
        }
    }
}
