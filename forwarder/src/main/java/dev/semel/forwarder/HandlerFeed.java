package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;

import dev.semel.common.OperatorException;
import dev.semel.common.Tokens;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.Cases;
import dev.semel.topics.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Queues slices of its topic for one handler, in the transaction that moves its positions. */
final class HandlerFeed {
    /** How long an event that was received before a start or a skip may take to reach the clean topic. */
    private static final Duration IN_FLIGHT = Duration.ofSeconds(10);

    private static final Duration CLOCK_SKEW = Duration.ofSeconds(2);

    /**
     * The moment from which the handler gets events.
     *
     * @param fixed whether it is the configured one
     * @param passed whether all that came before it has been read
     */
    record Start(Instant since, boolean fixed, boolean passed) {}

    /** What waits for the topic to be read to its end. */
    record Pending(boolean logReplaced, boolean lostCases, boolean requeueing) {}

    private final Handler handler;
    private final HandlerQueue queue;
    private final Books books;
    private final String topic;
    private final EventFailure.Streak streak;
    private List<HandlerPosition> positions = List.of();
    private Start start = new Start(Instant.MIN, true, false);
    private Instant startSeenAt = Instant.MIN;
    private boolean hasPending;

    HandlerFeed(Handler handler, HandlerQueue queue, Books books, String topic, EventFailure.Streak streak) {
        this.handler = handler;
        this.queue = queue;
        this.books = books;
        this.topic = topic;
        this.streak = streak;
    }

    Handler handler() {
        return handler;
    }

    Map<TopicPartition, Long> offsets() {
        return HandlerPosition.offsets(positions, topic);
    }

    /** Reads where the handler stands, which another process or a restore may have changed. False if that is not in this log. */
    boolean refresh(String topicId, int partitions) {
        books.run(sql -> {
            positions = HandlerQueue.find(sql, handler).filter(queue::equals).isPresent()
                    ? HandlerPosition.of(sql, queue)
                    : List.of();
            if (!positions.isEmpty()) {
                readStart(sql);
                hasPending = !pending(sql).equals(new Pending(false, false, false));
            }
        });
        return positions.size() == partitions
                && positions.stream().allMatch(position -> position.topicId().equals(topicId));
    }

    /** False if the positions had moved, so that they must be read again. */
    boolean queue(LogReader.Slice slice) {
        List<HandlerPosition> moved =
                positions.stream().map(position -> position.after(slice, topic)).toList();
        boolean queued = inPlace(sql -> {
            Instant now = books.now();
            add(sql, wanted(sql, Delivery.allFor(sql, handler, queue, slice.records(), now), now), now);
            HandlerPosition.save(sql, moved);
        });
        positions = queued ? moved : positions;
        return queued;
    }

    /** For when the topic has been read to an end that it had after the last {@link #refresh}. */
    void caughtUp() {
        if (!start.fixed() && !start.passed() && SenderClock.monotonic().isAfter(startSeenAt.plus(IN_FLIGHT))) {
            inPlace(this::passStart);
        }
        if (hasPending) {
            inPlace(this::finishPending);
            hasPending = false;
        }
    }

    private Pending pending(Sql sql) {
        return sql.one("""
            SELECT log_replaced, lost_cases <> '{}' AS lost_cases, EXISTS (SELECT FROM handler_holds WHERE handler = id AND NOT requeued) AS requeueing
            FROM handlers WHERE id = ?
            """, Pending.class, queue.id());
    }

    private void finishPending(Sql sql) {
        Pending pending = pending(sql);
        LostEvents lost = new LostEvents(handler, queue);
        if (pending.logReplaced()) {
            lost.openCases(sql, positions.get(0).topicId(), books.now());
        } else if (pending.requeueing()) {
            RestoreHold.of(sql, queue).ifPresent(hold -> hold.finishRequeueing(sql, queue));
        } else if (pending.lostCases()) {
            lost.finishRetries(sql, books.cases(), books.now());
        }
    }

    private boolean inPlace(Consumer<Sql> work) {
        return books.transaction(sql -> {
            queue.lock(sql);
            boolean unmoved = HandlerPosition.of(sql, queue).equals(positions);
            if (unmoved) {
                work.accept(sql);
            }
            return unmoved;
        });
    }

    /**
     * Leaves out what was received before the start. An event's time tells that only briefly: after a step back of the
     * clock, new events have earlier times too.
     */
    private List<Delivery> wanted(Sql sql, List<Delivery> read, Instant now) {
        readStart(sql);
        if (!start.fixed() && !start.passed() && now.plus(CLOCK_SKEW).isBefore(start.since())) {
            passStart(sql);
        }
        List<Delivery> wanted = new ArrayList<>();
        for (Delivery event : read) {
            if (start.passed() || !requireNonNull(event.receivedAt()).isBefore(start.since())) {
                wanted.add(event);
            } else if (!start.fixed()) {
                wanted.add(event.with(Delivery.Standing.of(Delivery.State.SKIPPED)));
            }
        }
        return wanted;
    }

    private void readStart(Sql sql) {
        Start stored = sql.one("""
                SELECT since, since_fixed IS NOT DISTINCT FROM since AS fixed, since_passed IS NOT DISTINCT FROM since AS passed
                FROM handlers WHERE id = ?
                """, Start.class, queue.id());
        if (!stored.equals(start)) {
            start = stored;
            startSeenAt = SenderClock.monotonic();
        }
    }

    private void passStart(Sql sql) {
        sql.update("UPDATE handlers SET since_passed = since WHERE id = ? AND since = ?", queue.id(), start.since());
        readStart(sql);
    }

    private void add(Sql sql, List<Delivery> events, Instant now) {
        Consumer<List<Delivery>> adding = part -> queue.add(sql, part, HandlerQueue.Known.STAYS, now);
        List<EventFailure> failures = EventFailure.among(sql, events, adding);
        if (!failures.isEmpty()) {
            requireWorkingQueue(sql, adding, now);
        }
        streak.check(events.size(), failures);
        Cases.open(
                sql,
                failures.stream()
                        .map(failure -> UndeliveredCases.notQueued(queue.account(), topic, failure))
                        .toList(),
                now);
    }

    /** Rehearses a faultless event. If that fails too, the events are not to blame. */
    private void requireWorkingQueue(Sql sql, Consumer<List<Delivery>> adding, Instant now) {
        String id = "trial_" + Tokens.random(12);
        Delivery trial = new Delivery(
                id,
                queue.id(),
                "trial",
                id,
                0,
                0,
                0,
                now,
                now,
                Delivery.Standing.of(Delivery.State.WAITING),
                0,
                List.of());
        List<EventFailure> failed = sql.rehearse(() -> EventFailure.among(sql, List.of(trial), adding));
        if (!failed.isEmpty()) {
            throw new OperatorException(
                    "No event can be queued for a handler: %s. The events wait in Kafka, and forwarding goes on once this is mended."
                            .formatted(failed.get(0).cause()));
        }
    }
}
