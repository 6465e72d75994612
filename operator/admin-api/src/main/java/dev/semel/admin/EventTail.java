package dev.semel.admin;

import dev.semel.common.Threads;
import dev.semel.database.Page;
import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import dev.semel.topics.Verdict;
import dev.semel.web.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Events as they come out of deduplication. The cursor is a list of offsets, so the server keeps no state for a reader. */
public record EventTail(Cluster cluster) {
    private static final Duration MAX_WAIT = Duration.ofSeconds(2);

    public record Arrival(
            Instant receivedAt,
            String source,
            String id,
            String type,
            @Nullable String providerId,
            String verdict) {}

    /** Waits a moment for events after the cursor. Without one it starts at {@code since}, or else now. */
    Page<Arrival> next(@Nullable String cursor, @Nullable Instant since) {
        try (LogReader reader = new LogReader(cluster)) {
            List<TopicPartition> partitions =
                    new ArrayList<>(reader.partitions(cluster.topics().clean()));
            partitions.addAll(reader.partitions(cluster.topics().repeats()));
            Map<TopicPartition, Long> from = cursor != null
                    ? offsets(cursor, partitions)
                    : since != null ? reader.since(partitions, since) : reader.ends(partitions);
            long deadline = System.nanoTime() + MAX_WAIT.toNanos();
            LogReader.Slice slice = reader.read(from, reader.ends(partitions));
            while (cursor != null && slice.records().isEmpty() && System.nanoTime() - deadline < 0) {
                Threads.sleep(Duration.ofMillis(100));
                slice = reader.read(slice.next(), reader.ends(partitions));
            }
            return new Page<>(
                    slice.records().stream()
                            .map(EventTail::arrival)
                            .sorted(Comparator.comparing(Arrival::receivedAt))
                            .toList(),
                    partitions.stream()
                            .map(slice.next()::get)
                            .map(String::valueOf)
                            .collect(Collectors.joining(".")));
        } catch (OffsetOutOfRangeException e) {
            throw Problem.badField("cursor", "points to records that Kafka no longer holds");
        }
    }

    private static Map<TopicPartition, Long> offsets(String cursor, List<TopicPartition> partitions) {
        String[] parts = cursor.split("\\.", -1);
        if (parts.length != partitions.size() || !Stream.of(parts).allMatch(part -> part.matches("\\d{1,18}"))) {
            throw Problem.badField("cursor", "must be the next_cursor of an earlier answer");
        }
        return IntStream.range(0, parts.length)
                .boxed()
                .collect(Collectors.toMap(partitions::get, i -> Long.valueOf(parts[i])));
    }

    private static Arrival arrival(ConsumerRecord<byte[], byte[]> record) {
        Envelope envelope = Envelope.of(record);
        return new Arrival(
                Instant.ofEpochMilli(record.timestamp()),
                envelope.source(),
                envelope.eventId(),
                envelope.type(),
                envelope.subject(),
                Verdict.of(record.headers()).toString());
    }
}
