package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.LostRaceException;
import dev.semel.ledger.Books;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads one topic for its handlers. Those that have come equally far share one reading. Any number of processes
 * may do this at once, because a position is updated only if it has not changed since it was read.
 */
final class QueueFeeder implements BackgroundLoop.Step {
    private static final Duration IDLE = Duration.ofMillis(100);
    private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(1);

    private record Log(String id, int partitions) {}

    private final Cluster cluster;
    private final String topic;
    private final Books books;
    private final Handlers handlers;
    private final Consumer<Handler> onQueued;
    private final Admin admin;
    private final List<HandlerFeed> feeds = new ArrayList<>();
    private final Map<String, EventFailure.Streak> streaks = new HashMap<>();
    private @Nullable LogReader reader;
    private @Nullable Log log;
    private Instant nextCheck = Instant.MIN;

    QueueFeeder(Cluster cluster, String topic, Books books, Handlers handlers, Consumer<Handler> onQueued) {
        this.cluster = cluster;
        this.topic = topic;
        this.books = books;
        this.handlers = handlers;
        this.onQueued = onQueued;
        this.admin = cluster.admin();
    }

    @Override
    public Duration run() {
        LogReader records = checked();
        Log known = requireNonNull(log);
        Map<Map<TopicPartition, Long>, List<HandlerFeed>> byOffsets =
                feeds.stream().collect(Collectors.groupingBy(HandlerFeed::offsets));
        Map<TopicPartition, Long> ends = records.ends(feeds.get(0).offsets().keySet());
        boolean idle = true;
        for (Map.Entry<Map<TopicPartition, Long>, List<HandlerFeed>> group : byOffsets.entrySet()) {
            Map<TopicPartition, Long> from = group.getKey();
            if (from.entrySet().stream()
                    .anyMatch(at -> at.getValue() > ends.getOrDefault(at.getKey(), Long.MAX_VALUE))) {
                reset();
                return IDLE;
            }
            LogReader.Slice slice = records.read(from, ends);
            boolean moved = !slice.next().equals(from);
            idle &= !moved;
            for (HandlerFeed feed : group.getValue()) {
                if (!moved || feed.queue(slice)) {
                    if (slice.reaches(ends)) {
                        feed.caughtUp();
                    }
                } else if (!feed.refresh(known.id(), known.partitions())) {
                    reset();
                    return IDLE;
                }
                if (moved) {
                    onQueued.accept(feed.handler());
                }
            }
        }
        return idle ? IDLE : Duration.ZERO;
    }

    /** Notices a topic that was replaced or has grown, and a database that was restored. */
    private LogReader checked() {
        if (reader != null && SenderClock.monotonic().isBefore(nextCheck)) {
            return reader;
        }
        TopicDescription description = AdminCalls.describe(admin, topic);
        Log found = new Log(
                description.topicId().toString(), description.partitions().size());
        nextCheck = SenderClock.monotonic().plus(BETWEEN_CHECKS);
        if (reader != null
                && found.equals(log)
                && feeds.stream().allMatch(feed -> feed.refresh(found.id(), found.partitions()))) {
            return reader;
        }
        reset();
        log = found;
        LogReader opened = new LogReader(cluster);
        reader = opened;
        PositionRecovery recovery =
                new PositionRecovery(opened, books.database(), found.id(), AdminCalls.partitions(admin, topic));
        for (Handler handler : handlers.reading(topic, cluster.topics())) {
            HandlerQueue queue = books.transaction(sql -> HandlerQueue.of(sql, handlers, handler, books.now()));
            recovery.recover(handler, queue, books.now());
            HandlerFeed feed = new HandlerFeed(
                    handler,
                    queue,
                    books,
                    topic,
                    streaks.computeIfAbsent(handler.source(), source -> new EventFailure.Streak("queued")));
            if (!feed.refresh(found.id(), found.partitions())) {
                throw new LostRaceException("Another process moved the positions of " + handler.source());
            }
            feeds.add(feed);
        }
        return opened;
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
