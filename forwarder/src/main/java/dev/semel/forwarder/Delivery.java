package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.semel.common.Json;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code deliveries}.
 *
 * @param lane the payment, whose events go one at a time
 * @param laneRank orders the lane before the offset does
 * @param receivedAt null in a row that an earlier version wrote
 * @param attempts counted before each is made, so that no crash lets a repeat pass for the first
 */
record Delivery(
        String eventId,
        long handler,
        String type,
        String lane,
        int partition,
        long recordOffset,
        long laneRank,
        @Nullable Instant receivedAt,
        Instant queuedAt,
        @Nested Standing standing,
        long attempts,
        List<DeliveryAttempt> latest) {
    private static final int ATTEMPTS_KEPT = 20;

    /** The partition of an event that the clean topic does not hold. */
    static final int NO_PARTITION = -1;

    /** Puts the ranks that are times of receipt below 0, and so before the events that go by their offsets. */
    private static final long RANK_BASE = 1L << 60;

    /** A row's rank by its time of receipt, in SQL. */
    static final String RANK_BY_RECEIPT =
            "(extract(epoch FROM coalesce(received_at, queued_at)) * 1000)::bigint - " + RANK_BASE;

    enum State {
        WAITING,
        /** Given up. It holds its lane until its case is retried or resolved. */
        FAILED,
        DELIVERED,
        /** An operator decided that the handler does not need it. */
        SKIPPED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param dueAt null while it waits behind another event of its lane, and once it no longer waits */
    record Standing(
            State state,
            @Nullable Instant dueAt,
            long failures,
            @Nullable Instant failingSince,
            @Nullable String caseId) {
        static Standing of(State state) {
            return new Standing(state, null, 0, null, null);
        }
    }

    static final String FIELDS =
            "event_id, handler, type, lane, partition, record_offset, lane_rank, received_at, queued_at, state, due_at, failures, failing_since, case_id, attempts, latest";
    static final String SELECT = "SELECT " + FIELDS + " FROM deliveries ";

    static final Columns<Delivery> COLUMNS = new Columns<Delivery>("deliveries")
            .text("event_id", Delivery::eventId)
            .number("handler", Delivery::handler)
            .text("type", Delivery::type)
            .text("lane", Delivery::lane)
            .number("partition", row -> (long) row.partition())
            .number("record_offset", Delivery::recordOffset)
            .number("lane_rank", Delivery::laneRank)
            .time("received_at", Delivery::receivedAt)
            .time("queued_at", Delivery::queuedAt)
            .text("state", row -> row.standing().state())
            .time("due_at", row -> row.standing().dueAt())
            .number("failures", row -> row.standing().failures())
            .time("failing_since", row -> row.standing().failingSince())
            .text("case_id", row -> row.standing().caseId())
            .flag("unlogged", row -> row.standing().state() == State.SKIPPED)
            .number("attempts", Delivery::attempts)
            .text("latest", row -> Json.text(row.latest()));

    /** The records that the handler takes, as new deliveries. */
    static List<Delivery> allFor(
            Sql sql, Handler handler, HandlerQueue queue, List<ConsumerRecord<byte[], byte[]>> records, Instant now) {
        var reader = handler.subscription().reader(sql);
        List<Delivery> deliveries = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            reader.apply(record)
                    .ifPresent(item -> deliveries.add(new Delivery(
                            item.id(),
                            queue.id(),
                            item.type(),
                            item.lane(),
                            record.partition(),
                            record.offset(),
                            0,
                            Instant.ofEpochMilli(record.timestamp()),
                            now,
                            Standing.of(State.WAITING),
                            0,
                            List.of())));
        }
        return deliveries;
    }

    /** A new delivery of an event that has no place on the clean topic. */
    static Delivery unplaced(
            HandlerQueue queue, String eventId, String type, String lane, Instant receivedAt, Instant now) {
        return new Delivery(
                eventId,
                queue.id(),
                type,
                lane,
                NO_PARTITION,
                0,
                receivedAt.toEpochMilli() - RANK_BASE,
                receivedAt,
                now,
                Standing.of(State.WAITING),
                0,
                List.of());
    }

    /** For one that was read from the raw topic, whose offsets mean nothing on the clean one. */
    Delivery unplaced() {
        return new Delivery(
                eventId,
                handler,
                type,
                lane,
                NO_PARTITION,
                0,
                requireNonNull(receivedAt).toEpochMilli() - RANK_BASE,
                receivedAt,
                queuedAt,
                standing,
                attempts,
                latest);
    }

    boolean isNew() {
        return standing.failures() == 0;
    }

    Delivery with(Standing next) {
        return with(next, attempts, latest);
    }

    Delivery nextAttempt() {
        return with(standing, attempts + 1, latest);
    }

    private Delivery with(Standing next, long count, List<DeliveryAttempt> kept) {
        return new Delivery(
                eventId,
                handler,
                type,
                lane,
                partition,
                recordOffset,
                laneRank,
                receivedAt,
                queuedAt,
                next,
                count,
                kept);
    }

    /** {@code now} is on the sender's {@link SenderClock}. */
    Delivery after(DeliveryOutcome outcome, Backoff backoff, Instant now) {
        List<DeliveryAttempt> kept =
                new ArrayList<>(latest.subList(Math.max(0, latest.size() - ATTEMPTS_KEPT + 1), latest.size()));
        kept.add(outcome.attempt());
        return with(standingAfter(outcome, backoff, now), attempts, kept);
    }

    private Standing standingAfter(DeliveryOutcome outcome, Backoff backoff, Instant now) {
        if (outcome.delivered()) {
            return Standing.of(State.DELIVERED);
        }
        if (standing.state() != State.WAITING) {
            return standing;
        }
        long failures = standing.failures() + 1;
        Instant since = requireNonNullElse(
                standing.failingSince(), now.minusMillis(outcome.attempt().millis()));
        return backoff.next(failures, since, outcome.retryAfter(), now)
                .filter(next -> outcome.sent())
                // An earlier event of the same payment may have been queued again while this one was in flight.
                .map(next -> new Standing(
                        State.WAITING, standing.dueAt() == null ? null : next, failures, since, standing.caseId()))
                .orElseGet(() -> new Standing(State.FAILED, null, failures, since, UndeliveredCases.idOf(this)));
    }
}
