package dev.semel.forwarder;

import static java.util.Objects.requireNonNullElse;

import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Fetches an account's payloads from the clean topic. A fetch brings the records that follow too, and they are kept. */
final class PayloadCache implements AutoCloseable {
    private static final long MOST_BYTES = 16 << 20;

    private final Cluster cluster;
    private final String account;
    private final Map<String, byte[]> kept = new LinkedHashMap<>();
    private long bytes;
    private @Nullable LogReader reader;

    PayloadCache(Cluster cluster, String account) {
        this.cluster = cluster;
        this.account = account;
    }

    /** Empty if Kafka no longer holds it. */
    Optional<byte[]> of(Delivery delivery) {
        byte[] known = kept.get(delivery.eventId());
        return known != null ? Optional.of(known) : fetch(delivery);
    }

    private Optional<byte[]> fetch(Delivery delivery) {
        LogReader log = reader == null ? new LogReader(cluster) : reader;
        reader = log;
        TopicPartition partition = new TopicPartition(cluster.topics().clean(), delivery.partition());
        Map<TopicPartition, Long> end = log.ends(List.of(partition));
        LogReader.Slice slice;
        try {
            slice = log.read(Map.of(partition, delivery.recordOffset()), end);
        } catch (OffsetOutOfRangeException e) {
            close();
            return Optional.empty();
        }
        byte[] found = null;
        for (ConsumerRecord<byte[], byte[]> record : slice.records()) {
            Envelope event = Envelope.of(record);
            if (event.account().equals(account)) {
                byte[] payload = requireNonNullElse(record.value(), new byte[0]);
                found = found == null && event.eventId().equals(delivery.eventId()) ? payload : found;
                bytes += kept.putIfAbsent(event.eventId(), payload) == null ? payload.length : 0;
            }
        }
        for (Iterator<byte[]> oldest = kept.values().iterator(); bytes > MOST_BYTES; oldest.remove()) {
            bytes -= oldest.next().length;
        }
        return Optional.ofNullable(found);
    }

    void forget(Delivery delivery) {
        byte[] payload = kept.remove(delivery.eventId());
        bytes -= payload == null ? 0 : payload.length;
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
