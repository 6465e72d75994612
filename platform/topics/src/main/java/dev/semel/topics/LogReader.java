package dev.semel.topics;

import static java.util.Objects.requireNonNull;

import dev.semel.common.OutageException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads committed records between given offsets, outside any group. */
public final class LogReader implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Records in the order of their partitions, and where to go on from. */
    public record Slice(List<ConsumerRecord<byte[], byte[]>> records, Map<TopicPartition, Long> next) {
        public boolean reaches(Map<TopicPartition, Long> until) {
            return until.entrySet().stream().allMatch(end -> next.getOrDefault(end.getKey(), 0L) >= end.getValue());
        }
    }

    private final Cluster cluster;
    private final Duration timeout;
    private final int fetchBytes;
    private KafkaConsumer<byte[], byte[]> consumer;
    private int generation;

    public LogReader(Cluster cluster) {
        this(cluster, TIMEOUT);
    }

    /** {@code timeout} is for each call to Kafka. */
    public LogReader(Cluster cluster, Duration timeout) {
        this(cluster, timeout, 2 << 20);
    }

    /** {@code fetchBytes} is how much of a partition is fetched at once. A larger batch of records comes whole. */
    public LogReader(Cluster cluster, Duration timeout, int fetchBytes) {
        this.fetchBytes = fetchBytes;
        this.cluster = cluster;
        this.timeout = timeout;
        this.generation = cluster.generation();
        this.consumer = newConsumer();
    }

    private KafkaConsumer<byte[], byte[]> newConsumer() {
        return cluster.consumer(Map.of(
                "default.api.timeout.ms",
                (int) timeout.toMillis(),
                "fetch.max.wait.ms",
                50,
                "max.poll.records",
                2_500,
                "max.partition.fetch.bytes",
                fetchBytes,
                "fetch.max.bytes",
                8 << 20));
    }

    public List<TopicPartition> partitions(String topic) {
        return ask(() -> consumer.partitionsFor(topic, timeout)).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .sorted(Comparator.comparing(TopicPartition::partition))
                .toList();
    }

    public Map<TopicPartition, Long> beginnings(Collection<TopicPartition> partitions) {
        return ask(() -> consumer.beginningOffsets(partitions, timeout));
    }

    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
        return ask(() -> consumer.endOffsets(partitions, timeout));
    }

    /** The ends of a topic's partitions, in the order of their numbers. */
    public List<Long> endsOf(String topic) {
        List<TopicPartition> partitions = partitions(topic);
        return partitions.stream().map(ends(partitions)::get).toList();
    }

    /** The first offsets stamped at or after the time, or the ends where there is none. */
    public Map<TopicPartition, Long> since(Collection<TopicPartition> partitions, Instant time) {
        Map<TopicPartition, Long> offsets = new HashMap<>(ends(partitions));
        Map<TopicPartition, Long> times = new HashMap<>();
        partitions.forEach(partition -> times.put(partition, Math.max(0, time.toEpochMilli())));
        ask(() -> consumer.offsetsForTimes(times, timeout)).forEach((partition, found) -> {
            if (found != null) {
                offsets.merge(partition, found.offset(), Math::min);
            }
        });
        return offsets;
    }

    /**
     * Reads the next part of a range.
     *
     * @throws OffsetOutOfRangeException if Kafka no longer holds it
     */
    public Slice read(Map<TopicPartition, Long> from, Map<TopicPartition, Long> until) {
        Map<TopicPartition, Long> next = new HashMap<>(from);
        Set<TopicPartition> open = new HashSet<>(from.keySet());
        open.removeIf(partition -> requireNonNull(from.get(partition)) >= until.getOrDefault(partition, 0L));
        if (open.isEmpty()) {
            return new Slice(List.of(), next);
        }
        ConsumerRecords<byte[], byte[]> polled = ask(() -> poll(open, from));
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        polled.forEach(record -> {
            if (record.offset() < until.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
                records.add(record);
            }
        });
        polled.nextOffsets()
                .forEach((partition, offset) ->
                        next.put(partition, Math.min(offset.offset(), until.getOrDefault(partition, 0L))));
        return new Slice(records, next);
    }

    public void each(
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> until,
            Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Slice slice = new Slice(List.of(), from);
        while (!slice.reaches(until)) {
            slice = read(slice.next(), until);
            slice.records().forEach(reader);
        }
    }

    private ConsumerRecords<byte[], byte[]> poll(Set<TopicPartition> open, Map<TopicPartition, Long> from) {
        Set<TopicPartition> before = consumer.assignment();
        consumer.assign(open);
        for (TopicPartition partition : open) {
            long offset = requireNonNull(from.get(partition));
            // Seeking throws away what was fetched ahead.
            if (!before.contains(partition) || consumer.position(partition) != offset) {
                consumer.seek(partition, offset);
            }
        }
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(timeout);
        if (polled.nextOffsets().isEmpty()) {
            throw new org.apache.kafka.common.errors.TimeoutException("no records came");
        }
        return polled;
    }

    private <T> T ask(Supplier<T> call) {
        int ofOffsets = generation;
        int now = cluster.generation();
        if (generation != now) {
            KafkaConsumer<byte[], byte[]> renewed = newConsumer();
            close();
            consumer = renewed;
            generation = now;
        }
        // One call fails, because the offsets that the caller holds belong to the old topics.
        cluster.requireGeneration(ofOffsets);
        try {
            return call.get();
        } catch (org.apache.kafka.common.errors.RetriableException e) {
            throw new OutageException("Kafka", e);
        }
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
