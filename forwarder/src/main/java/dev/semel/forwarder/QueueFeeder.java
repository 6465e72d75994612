package dev.semel.forwarder;

import dev.semel.common.BackgroundLoop;
import dev.semel.database.Database;
import dev.semel.ledger.Books;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Queues the clean topic's events for their handlers. Handlers that have come equally far share one reading. Any number
 * of processes may do this at once, because a position is updated only if it has not changed since it was read.
 */
final class QueueFeeder implements BackgroundLoop.Step {
    private static final Duration IDLE = Duration.ofMillis(100);
    private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(10);

    private static final class Feed {
        final Handler handler;
        final HandlerQueue queue;
        List<HandlerPosition> positions;

        Feed(Handler handler, HandlerQueue queue, List<HandlerPosition> positions) {
            this.handler = handler;
            this.queue = queue;
            this.positions = positions;
        }
    }

    private record Log(String id, int partitions) {}

    private final Cluster cluster;
    private final String topic;
    private final Database database;
    private final Clock clock;
    private final Handlers handlers;
    private final Consumer<Handler> onQueued;
    private final Admin admin;
    private final List<Feed> feeds = new ArrayList<>();
    private @Nullable LogReader reader;
    private @Nullable Log log;
    private Instant nextCheck = Instant.MIN;

    QueueFeeder(Cluster cluster, Books books, Handlers handlers, Consumer<Handler> onQueued) {
        this.cluster = cluster;
        this.topic = cluster.topics().clean();
        this.database = books.database();
        this.clock = books.clock();
        this.handlers = handlers;
        this.onQueued = onQueued;
        this.admin = cluster.admin();
    }

    @Override
    public Duration run() {
        LogReader records = checked();
        Map<Map<TopicPartition, Long>, List<Feed>> byOffsets =
                feeds.stream().collect(Collectors.groupingBy(this::offsetsOf));
        Map<TopicPartition, Long> ends = records.ends(offsetsOf(feeds.get(0)).keySet());
        boolean idle = true;
        for (Map.Entry<Map<TopicPartition, Long>, List<Feed>> group : byOffsets.entrySet()) {
            Map<TopicPartition, Long> from = group.getKey();
            if (from.entrySet().stream()
                    .anyMatch(at -> at.getValue() > ends.getOrDefault(at.getKey(), Long.MAX_VALUE))) {
                reset();
                return IDLE;
            }
            LogReader.Slice slice = records.read(from, ends);
            if (!slice.next().equals(from)) {
                group.getValue().forEach(feed -> queue(feed, slice));
                idle = false;
            }
        }
        return idle ? IDLE : Duration.ZERO;
    }

    /** Notices a topic that was replaced or has grown, and a database that was restored. */
    private LogReader checked() {
        if (reader != null && clock.instant().isBefore(nextCheck)) {
            return reader;
        }
        TopicDescription description = AdminCalls.describe(admin, topic);
        Log found = new Log(
                description.topicId().toString(), description.partitions().size());
        nextCheck = clock.instant().plus(BETWEEN_CHECKS);
        if (reader != null && found.equals(log)) {
            feeds.forEach(feed -> feed.positions = database.transaction(sql -> HandlerPosition.of(sql, feed.queue)));
            if (feeds.stream().allMatch(feed -> feed.positions.size() == found.partitions())) {
                return reader;
            }
        }
        reset();
        log = found;
        LogReader opened = new LogReader(cluster);
        reader = opened;
        PositionRecovery recovery =
                new PositionRecovery(opened, database, found.id(), AdminCalls.partitions(admin, topic));
        for (Handler handler : handlers.all()) {
            HandlerQueue queue = database.transaction(sql -> HandlerQueue.of(sql, handlers, handler, clock.instant()));
            feeds.add(new Feed(handler, queue, recovery.of(queue, clock.instant())));
        }
        return opened;
    }

    private Map<TopicPartition, Long> offsetsOf(Feed feed) {
        return feed.positions.stream()
                .collect(Collectors.toMap(
                        position -> new TopicPartition(topic, position.partition()), HandlerPosition::next));
    }

    private void queue(Feed feed, LogReader.Slice slice) {
        Instant now = clock.instant();
        feed.positions = database.transaction(sql -> {
            long since = feed.queue.lock(sql).toEpochMilli();
            List<HandlerPosition> stored = HandlerPosition.of(sql, feed.queue);
            if (!stored.equals(feed.positions)) {
                return stored;
            }
            List<ConsumerRecord<byte[], byte[]>> wanted = slice.records().stream()
                    .filter(record -> record.timestamp() >= since)
                    .toList();
            feed.queue.add(sql, Delivery.allFor(feed.handler, feed.queue, wanted, now), HandlerQueue.Known.STAYS, now);
            List<HandlerPosition> moved = stored.stream()
                    .map(position -> position.after(slice, topic))
                    .toList();
            HandlerPosition.save(sql, moved);
            return moved;
        });
        onQueued.accept(feed.handler);
    }

    @Override
    public void reset() {
        feeds.clear();
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    @Override
    public void close() {
        reset();
        admin.close(Duration.ZERO);
    }
}
