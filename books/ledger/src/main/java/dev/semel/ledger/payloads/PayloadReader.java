package dev.semel.ledger.payloads;

import static java.util.Objects.requireNonNullElse;

import dev.semel.ledger.events.ProviderKey;
import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Fetches single records by the place that the ledger noted for them. */
public final class PayloadReader implements AutoCloseable {
    private static final Pattern PLACE = Pattern.compile("(.+)-(\\d+)@(\\d+)");

    private final LogReader reader;

    public PayloadReader(Cluster cluster) {
        reader = new LogReader(cluster);
    }

    /** Empty if retention has removed the record, or if the cluster was replaced and holds another record there. */
    public Optional<ConsumerRecord<byte[], byte[]>> at(@Nullable String place, ProviderKey event) {
        Matcher parts = PLACE.matcher(requireNonNullElse(place, ""));
        if (!parts.matches()) {
            return Optional.empty();
        }
        TopicPartition partition = new TopicPartition(parts.group(1), Integer.parseInt(parts.group(2)));
        long offset = Long.parseLong(parts.group(3));
        if (!reader.partitions(partition.topic()).contains(partition)) {
            return Optional.empty();
        }
        return at(reader, partition, offset)
                .filter(record -> EventReader.keyOf(Envelope.of(record)).equals(event));
    }

    public static Optional<ConsumerRecord<byte[], byte[]>> at(LogReader reader, TopicPartition partition, long offset) {
        if (offset < reader.beginnings(List.of(partition)).getOrDefault(partition, 0L)
                || offset >= reader.ends(List.of(partition)).getOrDefault(partition, 0L)) {
            return Optional.empty();
        }
        List<ConsumerRecord<byte[], byte[]>> found = new ArrayList<>();
        reader.each(Map.of(partition, offset), Map.of(partition, offset + 1), found::add);
        return found.stream().findFirst();
    }

    @Override
    public void close() {
        reader.close();
    }
}
