package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;

import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.query.PaymentView;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What operators see of forwarding, and do to it. */
public final class Forwarding implements AutoCloseable {
    private static final Duration KAFKA_TIMEOUT = Duration.ofSeconds(3);

    /**
     * The state of delivering one event to one handler.
     *
     * @param latest the last of its attempts, oldest first
     */
    public record Sent(
            String eventId,
            String type,
            String source,
            String state,
            @Nullable Instant nextAttemptAt,
            @Nullable String caseId,
            long attempts,
            List<DeliveryAttempt> latest) {}

    private final Cluster cluster;
    private final Books books;
    private final Handlers handlers;
    private final @Nullable Admin admin;

    public Forwarding(Cluster cluster, Books books, Handlers handlers) {
        this.cluster = cluster;
        this.books = books;
        this.handlers = handlers;
        this.admin = handlers.isEmpty() ? null : cluster.admin();
    }

    public static List<Sent> history(Sql sql, PaymentView payment) {
        // The IDs of a payment's changes begin with its own and a colon, and a semicolon sorts next.
        return sql.list("""
                SELECT event_id, type, source, lower(state) AS state, due_at AS next_attempt_at, case_id, attempts, latest
                FROM (SELECT d.*, h.source FROM events e
                      JOIN deliveries d USING (event_id) JOIN handlers h ON h.id = d.handler AND h.account = e.account
                      WHERE e.payment_id = ?
                      UNION ALL
                      SELECT d.*, h.source FROM deliveries d JOIN handlers h ON h.id = d.handler
                      WHERE d.event_id > ? AND d.event_id < ? AND h.account LIKE '%:%') sent
                ORDER BY source, lane_rank, partition, record_offset
                """, Sent.class, payment.id(), payment.id() + ":", payment.id() + ";");
    }

    public List<HandlerStatus> status() {
        return statusOf(handlers.all());
    }

    /** Requests in flight still finish. */
    public HandlerStatus pause(String source, String operator) {
        return change(
                source,
                operator,
                "pause forwarding",
                (sql, queue) -> sql.update(
                        "UPDATE handlers SET paused_at = coalesce(paused_at, ?) WHERE id = ?",
                        books.now(),
                        queue.id()));
    }

    /** The time spent paused does not count towards retry-for. */
    public HandlerStatus resume(String source, String operator) {
        return change(source, operator, "resume forwarding", (sql, queue) -> {
            sql.update("""
                    UPDATE deliveries SET failing_since = failing_since + greatest(? - paused_at, '0') FROM handlers
                    WHERE id = ? AND handler = id AND paused_at IS NOT NULL AND due_at IS NOT NULL AND failures > 0
                    """, books.now(), queue.id());
            sql.update("UPDATE handlers SET paused_at = NULL, held_until = NULL WHERE id = ?", queue.id());
        });
    }

    /** Gives up every event that was received until now and is not delivered yet. */
    public HandlerStatus skip(String source, String operator) {
        Handler handler = handlers.named(source);
        DedupBacklog inFlight = handler.isWebhook()
                ? DedupBacklog.NONE
                : DedupBacklog.now(requireNonNull(admin), cluster.topics(), KAFKA_TIMEOUT);
        HandlerStatus status = change(source, operator, "skip forwarding backlog", (sql, queue) -> {
            sql.allowLongStatements();
            Instant now = books.now();
            List<String> cases = sql.list(
                    "SELECT case_id FROM deliveries WHERE handler = ? AND case_id IS NOT NULL",
                    String.class,
                    queue.id());
            Cases.close(sql, cases, CaseState.RESOLVED, operator, "The handler's backlog was skipped", now);
            sql.update(
                    "UPDATE deliveries SET state = 'SKIPPED', due_at = NULL, case_id = NULL, unlogged = true WHERE handler = ? AND state IN ('WAITING', 'FAILED')",
                    queue.id());
            sql.update("UPDATE handlers SET since = ? WHERE id = ?", now, queue.id());
        });
        inFlight.skip(cluster, books, handler);
        return status;
    }

    public Recoveries recoveries() {
        return new Recoveries(books, handlers);
    }

    private HandlerStatus change(String source, String operator, String action, BiConsumer<Sql, HandlerQueue> change) {
        Handler handler = handlers.named(source);
        books.run(sql -> {
            HandlerQueue queue = HandlerQueue.of(sql, handlers, handler, books.now());
            queue.lock(sql);
            change.accept(sql, queue);
            Audit.record(sql, operator, action, Map.of("source", source));
        });
        return statusOf(List.of(handler)).get(0);
    }

    /** Reads the positions before the queues, so that an event on its way is counted at least once. */
    private List<HandlerStatus> statusOf(Collection<Handler> wanted) {
        Map<String, Map<TopicPartition, Long>> positions = books.transaction(sql ->
                wanted.stream().collect(Collectors.toMap(Handler::source, handler -> offsetsOf(sql, handler))));
        Map<TopicPartition, Long> ends = ends(positions.values().stream()
                .flatMap(offsets -> offsets.keySet().stream())
                .distinct()
                .toList());
        return books.transaction(sql -> wanted.stream()
                .map(handler -> HandlerStatus.of(
                        sql, handler, unread(positions.getOrDefault(handler.source(), Map.of()), ends)))
                .toList());
    }

    private Map<TopicPartition, Long> offsetsOf(Sql sql, Handler handler) {
        return HandlerQueue.find(sql, handler)
                .map(queue -> HandlerPosition.offsets(HandlerPosition.of(sql, queue), handler.topic(cluster.topics())))
                .orElse(Map.of());
    }

    /** Empty while Kafka is away, when the rest of the status is still worth having. */
    private Map<TopicPartition, Long> ends(List<TopicPartition> partitions) {
        try {
            return admin == null || partitions.isEmpty()
                    ? Map.of()
                    : AdminCalls.endOffsets(admin, partitions, KAFKA_TIMEOUT);
        } catch (KafkaException e) {
            return Map.of();
        }
    }

    private static @Nullable Long unread(Map<TopicPartition, Long> offsets, Map<TopicPartition, Long> ends) {
        if (offsets.isEmpty() || ends.isEmpty()) {
            return null;
        }
        return offsets.entrySet().stream()
                .mapToLong(at -> Math.max(0, ends.getOrDefault(at.getKey(), 0L) - at.getValue()))
                .sum();
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
