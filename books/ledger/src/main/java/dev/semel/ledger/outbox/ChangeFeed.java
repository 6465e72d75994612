package dev.semel.ledger.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.semel.common.BadInputException;
import dev.semel.common.OutageException;
import dev.semel.common.RawJson;
import dev.semel.database.Database;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A merchant's changes, read from the changes topic. A change gets its offset only after its database transaction has
 * committed, so a cursor cannot pass one that commits late.
 */
public final class ChangeFeed implements AutoCloseable {

    /** The cursor that leaves out every change so far. */
    public static final String NOW = "now";

    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final int MOST_BYTES = 4 << 20;

    /** What is fetched beyond a page is thrown away. */
    private static final int FETCH_BYTES = 32 << 10;

    /**
     * Some changes, oldest first.
     *
     * @param nextCursor where to go on, now or later. It is never null
     * @param hasMore whether to ask again at once. It can be true on an empty page
     */
    public record ChangePage(
            @ArraySchema(schema = @Schema(implementation = PublishedChange.class))
            List<RawJson> data,

            String nextCursor,
            boolean hasMore) {}

    /** The feed cannot go on from a cursor without leaving changes out. The message says why. */
    public static final class ExpiredCursorException extends RuntimeException {
        private static final long serialVersionUID = 1;

        ExpiredCursorException(String why) {
            super(why, null, false, false);
        }
    }

    private final Cluster cluster;
    private final Database database;
    private final Admin admin;

    /** At most one for each thread that serves the feed. */
    private final Deque<LogReader> idle = new ConcurrentLinkedDeque<>();

    public ChangeFeed(Cluster cluster, Database database) {
        this.cluster = cluster;
        this.database = database;
        this.admin = cluster.admin();
    }

    /** Without a cursor, it begins at the oldest change that the topic holds. */
    public ChangePage read(String merchant, @Nullable String cursor, int limit) {
        LogReader reader = requireNonNullElseGet(idle.poll(), () -> new LogReader(cluster, TIMEOUT, FETCH_BYTES));
        try {
            ChangePage page = read(reader, merchant, cursor, limit);
            idle.push(reader);
            return page;
        } catch (RuntimeException e) {
            reader.close();
            throw e instanceof KafkaException ? new OutageException("Kafka", e) : e;
        }
    }

    private ChangePage read(LogReader reader, String merchant, @Nullable String cursor, int limit) {
        String topic = cluster.topics().changes();
        TopicDescription log = AdminCalls.answer(
                        admin.describeTopics(List.of(topic)).allTopicNames(), TIMEOUT)
                .get(topic);
        String topicId = requireNonNull(log).topicId().toString();
        List<TopicPartition> partitions = IntStream.range(0, log.partitions().size())
                .mapToObj(number -> new TopicPartition(topic, number))
                .toList();
        Map<TopicPartition, Long> beginnings = reader.beginnings(partitions);
        Map<TopicPartition, Long> ends = reader.ends(partitions);
        Map<TopicPartition, Long> from =
                cursor == null ? beginnings : cursor.equals(NOW) ? ends : offsetsOf(cursor, topicId, partitions);
        requireHeld(from, beginnings, ends);
        // After the ends, and from the database: another instance may have added an account whose changes lie before
        // them.
        Set<String> accounts =
                new HashSet<>(database.transaction(Accounts::stored).of(merchant));
        FeedReading reading = new FeedReading(reader, accounts, partitions, from, ends);
        List<RawJson> changes = new ArrayList<>();
        for (long bytes = 0; changes.size() < limit && bytes < MOST_BYTES; ) {
            Optional<byte[]> next = reading.next();
            if (next.isEmpty()) {
                break;
            }
            bytes += next.get().length;
            changes.add(new RawJson(new String(next.get(), UTF_8)));
        }
        return new ChangePage(changes, new FeedCursor(topicId, reading.offsets()).text(), reading.hasMore());
    }

    private static Map<TopicPartition, Long> offsetsOf(String text, String topicId, List<TopicPartition> partitions) {
        FeedCursor cursor = FeedCursor.parse(text)
                .orElseThrow(
                        () -> new BadInputException("cursor must be the next_cursor of an earlier answer, or " + NOW));
        if (!cursor.topicId().equals(topicId) || cursor.offsets().size() != partitions.size()) {
            throw new ExpiredCursorException("it is from another installation, or the changes topic was replaced");
        }
        return partitions.stream()
                .collect(Collectors.toMap(
                        partition -> partition, partition -> cursor.offsets().get(partition.partition())));
    }

    private static void requireHeld(
            Map<TopicPartition, Long> from, Map<TopicPartition, Long> beginnings, Map<TopicPartition, Long> ends) {
        from.forEach((partition, offset) -> {
            if (offset < beginnings.getOrDefault(partition, 0L)) {
                throw new ExpiredCursorException("changes that came after it are no longer kept");
            }
            if (offset > ends.getOrDefault(partition, 0L)) {
                throw new ExpiredCursorException(
                        "it lies past the newest change, as after Kafka is restored from a backup");
            }
        });
    }

    @Override
    public void close() {
        idle.forEach(LogReader::close);
        admin.close(Duration.ZERO);
    }
}
