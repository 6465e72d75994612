package dev.semel.forwarder;

import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.outbox.WriteHold;
import dev.semel.ledger.position.Position;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Events that a topic lost before a handler had them. The ledger knows which they are. They are queued without a
 * place, to be read from the raw topic, or found when a backfill or the provider brings them again.
 */
record LostEvents(Handler handler, HandlerQueue queue) {
    private static final int AT_ONCE = 2_000;

    record Booked(String eventId, String type, String lane, Instant receivedAt) {}

    /** Notes how far back to look. A day before the last queued event allows for events that were slow to arrive. */
    void noteLoss(Sql sql) {
        sql.allowLongStatements();
        sql.update("""
                UPDATE handlers SET lost_since = least(lost_since, greatest(since,
                    (SELECT max(coalesce(received_at, queued_at)) - interval '1 day' FROM deliveries WHERE handler = handlers.id)))
                WHERE id = ?
                """, queue.id());
    }

    /** For when another clean topic is found. Nothing is sent until it has been read, and {@link #openCases} has run. */
    void forgetPlaces(Sql sql, Instant now) {
        noteLoss(sql);
        sql.update(
                "UPDATE deliveries SET partition = ?, lane_rank = " + Delivery.RANK_BY_RECEIPT
                        + " WHERE handler = ? AND state IN ('WAITING', 'FAILED')",
                Delivery.NO_PARTITION,
                queue.id());
        queueFromLedger(sql, now);
        sql.update("UPDATE handlers SET log_replaced = true WHERE id = ?", queue.id());
    }

    /** Makes cases of some of the events that the new clean topic lacks. The call that finds none ends the wait. */
    void openCases(Sql sql, String topicId, Instant now) {
        // A lost change needs no case yet, because the ledger can make it again.
        List<Delivery> lost = handler.isWebhook()
                ? List.of()
                : sql.list(
                        Delivery.SELECT + "WHERE handler = ? AND state = 'WAITING' AND partition < 0 LIMIT " + AT_ONCE,
                        Delivery.class,
                        queue.id());
        List<NewCase> cases = new ArrayList<>();
        List<Delivery> failed = new ArrayList<>();
        for (Delivery event : lost) {
            NewCase opened = UndeliveredCases.lostWithKafka(handler, event, topicId);
            cases.add(opened);
            failed.add(event.with(new Delivery.Standing(Delivery.State.FAILED, null, 0, null, opened.id())));
        }
        Cases.closeByItself(
                sql,
                lost.stream()
                        .map(event -> event.standing().caseId())
                        .filter(Objects::nonNull)
                        .toList(),
                "Kafka has lost the event; see its new case",
                now);
        Cases.open(sql, cases, now);
        queue.replace(sql, failed);
        if (lost.size() < AT_ONCE) {
            queue.scheduleAll(sql, now);
            sql.update("UPDATE handlers SET log_replaced = false WHERE id = ?", queue.id());
        }
    }

    /** Queues what the ledger has now. {@link #finishRetries} queues the rest, and closes the case. */
    void retry(Sql sql, String caseId, Instant now) {
        if (!handler.isWebhook() && sql.exists("SELECT FROM handlers WHERE id = ? AND lost_cases = '{}'", queue.id())) {
            queueFromLedger(sql, now);
        }
        sql.update(
                "UPDATE handlers SET lost_cases = array_append(array_remove(lost_cases, ?), ?) WHERE id = ?",
                caseId,
                caseId,
                queue.id());
    }

    /** Does nothing while the ledger may lack some of the events itself. */
    void finishRetries(Sql sql, Cases cases, Instant now) {
        List<String> retried =
                sql.list("SELECT unnest(lost_cases) FROM handlers WHERE id = ?", String.class, queue.id());
        List<Position> ledger = Position.all(sql);
        boolean isLedgerWhole = !WriteHold.read(sql).holds()
                && retried.stream()
                        .flatMap(id -> cases.find(sql, id).stream())
                        .allMatch(found -> found.state() != CaseState.OPEN
                                || handler.isWebhook()
                                || hasPassed(ledger, found.evidence()));
        if (isLedgerWhole) {
            queueFromLedger(sql, now);
            Cases.closeByItself(sql, retried, "The events that the handler had missed are queued", now);
            sql.update("UPDATE handlers SET lost_cases = '{}' WHERE id = ?", queue.id());
        }
    }

    private static boolean hasPassed(List<Position> ledger, CaseEvidence evidence) {
        return evidence instanceof CaseEvidence.LostOffsets gap
                && ledger.stream()
                        .anyMatch(at -> at.topicPartition().toString().equals(gap.partition())
                                && at.nextOffset() > gap.lastOffset());
    }

    /** Queues what the ledger has, if the handler takes and its queue has never had. */
    private void queueFromLedger(Sql sql, Instant now) {
        sql.allowLongStatements();
        // A cursor, so that the ledger is scanned once and memory stays bounded.
        sql.update("""
                DECLARE lost NO SCROLL CURSOR FOR
                SELECT booked.* FROM handlers h, LATERAL (%s) booked
                WHERE h.id = %d AND booked.received_at >= greatest(h.since, h.lost_since)
                  AND NOT EXISTS (SELECT FROM deliveries d WHERE d.handler = h.id AND d.event_id = booked.event_id)
                """.formatted(handler.subscription().booked(), queue.id()));
        for (List<Booked> next = fetch(sql); !next.isEmpty(); next = fetch(sql)) {
            List<Delivery> wanted = next.stream()
                    .filter(event -> handler.subscription().takesType(event.type()))
                    .map(event -> Delivery.unplaced(
                            queue, event.eventId(), event.type(), event.lane(), event.receivedAt(), now))
                    .toList();
            EventFailure.queueAround(sql, queue, wanted, part -> queue.addByReceipt(sql, part, now), now);
        }
        sql.update("CLOSE lost");
    }

    private static List<Booked> fetch(Sql sql) {
        return sql.list("FETCH " + AT_ONCE + " FROM lost", Booked.class);
    }
}
