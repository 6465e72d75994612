package dev.semel.repair;

import dev.semel.common.OperatorException;
import dev.semel.topics.LogReader;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/**
 * What a job has still to read of some partitions, in a form that a checkpoint can hold.
 *
 * @param size how many offsets there were at the start
 */
public record OffsetRange(List<Part> parts, long size) {
    public record Part(String topic, int partition, long next, long until) {
        TopicPartition place() {
            return new TopicPartition(topic, partition);
        }
    }

    public static OffsetRange between(Map<TopicPartition, Long> from, Map<TopicPartition, Long> until) {
        List<Part> parts = from.entrySet().stream()
                .map(start -> new Part(
                        start.getKey().topic(),
                        start.getKey().partition(),
                        start.getValue(),
                        Math.max(start.getValue(), until.getOrDefault(start.getKey(), 0L))))
                .toList();
        return new OffsetRange(parts, new OffsetRange(parts, 0).left());
    }

    long left() {
        return parts.stream().mapToLong(part -> part.until() - part.next()).sum();
    }

    public long done() {
        return size - left();
    }

    public Map<TopicPartition, Long> next() {
        return parts.stream().collect(Collectors.toMap(Part::place, Part::next));
    }

    public OffsetRange at(Map<TopicPartition, Long> next) {
        return new OffsetRange(
                parts.stream()
                        .map(part -> new Part(
                                part.topic(),
                                part.partition(),
                                next.getOrDefault(part.place(), part.next()),
                                part.until()))
                        .toList(),
                size);
    }

    /** Passes each batch of records to the callback, with the range that is left after it. */
    public void read(LogReader reader, BiConsumer<List<ConsumerRecord<byte[], byte[]>>, OffsetRange> each) {
        Map<TopicPartition, Long> until = parts.stream().collect(Collectors.toMap(Part::place, Part::until));
        for (OffsetRange rest = this; rest.left() > 0; ) {
            LogReader.Slice slice;
            try {
                slice = reader.read(rest.next(), until);
            } catch (OffsetOutOfRangeException e) {
                throw new OperatorException(
                        "Retention removed records of " + e.partitions()
                                + " while the job was reading them. Run it again.",
                        e);
            }
            rest = rest.at(slice.next());
            each.accept(slice.records(), rest);
        }
    }
}
