package dev.semel.forwarder;

import dev.semel.common.StageProgress;
import dev.semel.common.StallTimer;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.PartitionProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Whether events are queued for each handler and sent to it. An attempt is progress even if the handler refuses it. */
public final class ForwardProgress {
    private record Timers(PartitionProgress queueing, StallTimer<String> sending) {}

    /** {@code due} is when the oldest event that should be sent now was queued, and {@code attempts} changes with each. */
    private record Found(
            Map<TopicPartition, Long> positions, @Nullable Instant due, String attempts) {}

    private final Cluster cluster;
    private final Admin admin;
    private final Books books;
    private final Handlers handlers;
    private final LongSupplier nanoTime;
    private final Map<String, Timers> timers = new ConcurrentHashMap<>();

    public ForwardProgress(Cluster cluster, Admin admin, Books books, Handlers handlers, LongSupplier nanoTime) {
        this.cluster = cluster;
        this.admin = admin;
        this.books = books.withDeadline(PartitionProgress.TIMEOUT);
        this.handlers = handlers;
        this.nanoTime = nanoTime;
    }

    public StageProgress observe() {
        Map<TopicPartition, Long> ends =
                AdminCalls.topicEnds(admin, handlers.topics(cluster.topics()), PartitionProgress.TIMEOUT);
        return handlers.all().stream()
                .map(handler -> observe(handler, ends))
                .reduce(StageProgress.IDLE, StageProgress::plus);
    }

    private StageProgress observe(Handler handler, Map<TopicPartition, Long> allEnds) {
        String topic = handler.topic(cluster.topics());
        Map<TopicPartition, Long> ends = new HashMap<>(allEnds);
        ends.keySet().removeIf(partition -> !partition.topic().equals(topic));
        Timers own = timers.computeIfAbsent(
                handler.source(),
                source -> new Timers(
                        new PartitionProgress(cluster, books.clock(), nanoTime), new StallTimer<>(nanoTime)));
        Found found = books.transaction(sql -> HandlerQueue.find(sql, handler)
                .filter(queue -> !queue.row().isHeld(sql, books.now()))
                .map(queue -> read(sql, queue, topic))
                .orElse(new Found(ends, null, "")));
        StageProgress queueing = own.queueing().observe(found.positions(), ends);
        Instant due = found.due();
        Duration still = own.sending()
                .observe(due == null ? Map.of() : Map.of("due", found.attempts()))
                .get("due");
        // A slow handler may take its whole timeout to answer.
        return due == null || still == null
                ? queueing
                : queueing.plus(StageProgress.of(
                        "the queue of " + handler.source(),
                        still,
                        StallTimer.LIMIT.plus(handler.timeout()),
                        Duration.between(due, books.now())));
    }

    private Found read(Sql sql, HandlerQueue queue, String topic) {
        record Sending(@Nullable Instant due, String attempts) {}
        // A handler that is down is only probed, at growing intervals.
        Sending sending = sql.one("""
                SELECT (SELECT min(queued_at) FROM deliveries WHERE handler = handlers.id AND due_at <= ? AND NOT down) AS due,
                       concat(last_delivered_at, '/', last_error_at) AS attempts
                FROM handlers WHERE id = ?
                """, Sending.class, books.now(), queue.id());
        return new Found(
                HandlerPosition.offsets(HandlerPosition.of(sql, queue), topic), sending.due(), sending.attempts());
    }
}
