package dev.semel.ledger.outbox;

import static java.util.Objects.requireNonNull;

import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** One request's reading of the changes topic. It merges the partitions by time, and keeps the order of each. */
final class FeedReading {

    /** A merchant's changes may be few among the others'. Past this many records, a request answers with what it has. */
    private static final int MOST_SCANNED = 50_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Change(Instant at, long offset, byte[] json) {}

    private final LogReader reader;
    private final Set<String> accounts;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Long> ends;
    private final Map<TopicPartition, Long> fetchedTo;
    private final Map<TopicPartition, Deque<Change>> waiting = new LinkedHashMap<>();
    private int scanned;

    FeedReading(
            LogReader reader,
            Set<String> accounts,
            List<TopicPartition> partitions,
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> ends) {
        this.reader = reader;
        this.accounts = accounts;
        this.partitions = partitions;
        this.ends = ends;
        this.fetchedTo = new HashMap<>(from);
        partitions.forEach(partition -> waiting.put(partition, new ArrayDeque<>()));
    }

    Optional<byte[]> next() {
        for (var empty = empty(); !empty.isEmpty() && scanned < MOST_SCANNED; empty = empty()) {
            LogReader.Slice slice = reader.read(empty, ends);
            scanned += slice.records().size();
            slice.records().forEach(this::keepIfOwn);
            fetchedTo.putAll(slice.next());
        }
        return waiting.values().stream()
                .filter(changes -> !changes.isEmpty())
                .min(Comparator.comparing(changes -> changes.getFirst().at()))
                .map(changes -> changes.removeFirst().json());
    }

    /** The partitions that could hold the oldest change, with the offsets to read them from. */
    private Map<TopicPartition, Long> empty() {
        return partitions.stream()
                .filter(partition -> requireNonNull(waiting.get(partition)).isEmpty() && hasMore(partition))
                .collect(Collectors.toMap(partition -> partition, this::offsetOf));
    }

    private void keepIfOwn(ConsumerRecord<byte[], byte[]> record) {
        String time = Envelope.get(record.headers(), "ce_time");
        if (time != null && accounts.contains(Envelope.get(record.headers(), "ce_source"))) {
            requireNonNull(waiting.get(partitions.get(record.partition())))
                    .add(new Change(Instant.parse(time), record.offset(), record.value()));
        }
    }

    /** Where the next request goes on. */
    List<Long> offsets() {
        return partitions.stream().map(this::offsetOf).toList();
    }

    boolean hasMore() {
        return partitions.stream().anyMatch(this::hasMore);
    }

    private boolean hasMore(TopicPartition partition) {
        return offsetOf(partition) < ends.getOrDefault(partition, 0L);
    }

    private long offsetOf(TopicPartition partition) {
        Change first = requireNonNull(waiting.get(partition)).peekFirst();
        return first == null ? requireNonNull(fetchedTo.get(partition)) : first.offset();
    }
}
