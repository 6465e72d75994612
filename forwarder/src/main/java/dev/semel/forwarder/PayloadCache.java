package dev.semel.forwarder;

import static java.util.Objects.requireNonNullElse;

import dev.semel.database.Database;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a handler's payloads from its topic, or else from the raw topic or the ledger. A fetch brings the records that follow
 * too, and they are kept.
 */
final class PayloadCache implements AutoCloseable {
    private static final long MOST_BYTES = 16 << 20;
    /** The raw topic is only nearly in the order of its times. A search reads this many slices, and this far past its time. */
    private static final int FEWEST_SLICES = 4;

    private static final Duration DISORDER = Duration.ofMinutes(1);

    /** {@code rawTime} tells one delivery on the raw topic from a repeat, which may say something else. It is 0 on the clean one. */
    private record Key(String eventId, long rawTime) {}

    private final Cluster cluster;
    private final Database database;
    private final Subscription subscription;
    private final Map<Key, byte[]> kept = new LinkedHashMap<>();
    private long bytes;
    private @Nullable LogReader reader;
    private boolean mayReadRaw;
    private Instant rawCheckedAt = Instant.MIN;

    PayloadCache(Cluster cluster, Database database, Subscription subscription) {
        this.cluster = cluster;
        this.database = database;
        this.subscription = subscription;
    }

    /** Empty if Kafka no longer holds it. */
    Optional<byte[]> of(Delivery delivery) {
        Key key = new Key(delivery.eventId(), 0);
        return Optional.ofNullable(kept.get(key))
                .or(() -> fromOwnTopic(delivery, key))
                .or(() -> subscription instanceof MerchantChanges changes
                        ? database.transaction(sql -> changes.fromLedger(sql, delivery))
                        : receivedAt(delivery).flatMap(time -> fromRaw(delivery.eventId(), time)));
    }

    /** Why {@link #of} found nothing. */
    String whyMissing() {
        if (subscription instanceof MerchantChanges) {
            return "Kafka no longer holds it, and its payment has changed since. Resolve the case, and the later change is sent";
        }
        return mayReadRaw()
                ? "Kafka no longer holds it. Run semel backfill, or have the provider send it again"
                : "the clean topic no longer holds it, and the forward role's Kafka user may not read the raw topic";
    }

    private Optional<byte[]> fromOwnTopic(Delivery delivery, Key key) {
        TopicPartition partition = new TopicPartition(subscription.topic(cluster.topics()), delivery.partition());
        if (!reader().partitions(partition.topic()).contains(partition)) {
            return Optional.empty();
        }
        try {
            return keep(
                    reader().read(Map.of(partition, delivery.recordOffset()), reader().ends(List.of(partition))), key);
        } catch (OffsetOutOfRangeException e) {
            close();
            return Optional.empty();
        }
    }

    private Optional<Instant> receivedAt(Delivery delivery) {
        return Optional.ofNullable(delivery.receivedAt())
                .or(() -> database.transaction(sql -> sql.first(
                        "SELECT received_at FROM events WHERE event_id = ? AND account = ?",
                        Instant.class,
                        delivery.eventId(),
                        subscription.account())));
    }

    /** The event's key gives its partition, and its time of receipt where to begin. */
    private Optional<byte[]> fromRaw(String eventId, Instant receivedAt) {
        Key key = new Key(eventId, receivedAt.toEpochMilli());
        Optional<byte[]> found = Optional.ofNullable(kept.get(key));
        if (found.isPresent() || !mayReadRaw()) {
            return found;
        }
        List<TopicPartition> all = reader().partitions(cluster.topics().raw());
        List<TopicPartition> partition = List.of(all.get(
                Utils.toPositive(Utils.murmur2(Envelope.eventKey(subscription.account(), eventId))) % all.size()));
        LogReader.Slice slice = new LogReader.Slice(List.of(), reader().since(partition, receivedAt));
        Map<TopicPartition, Long> end = reader().ends(partition);
        long latest = receivedAt.plus(DISORDER).toEpochMilli();
        for (int slices = 0; found.isEmpty() && !slice.reaches(end); slices++) {
            if (slices >= FEWEST_SLICES && slice.records().stream().allMatch(record -> record.timestamp() > latest)) {
                break;
            }
            slice = reader().read(slice.next(), end);
            found = keep(slice, key);
        }
        return found;
    }

    private boolean mayReadRaw() {
        if (SenderClock.monotonic().isAfter(rawCheckedAt.plusSeconds(10))) {
            Admin admin = cluster.admin();
            try {
                mayReadRaw = AdminCalls.usableTopic(admin, cluster.topics().raw(), AclOperation.READ)
                        .isPresent();
            } finally {
                admin.close(Duration.ZERO);
            }
            rawCheckedAt = SenderClock.monotonic();
        }
        return mayReadRaw;
    }

    private Optional<byte[]> keep(LogReader.Slice slice, Key wanted) {
        for (ConsumerRecord<byte[], byte[]> record : slice.records()) {
            Optional<String> id = subscription.idOf(record);
            if (id.isPresent()) {
                byte[] payload = requireNonNullElse(record.value(), new byte[0]);
                Key key = new Key(id.get(), wanted.rawTime() == 0 ? 0 : record.timestamp());
                bytes += kept.putIfAbsent(key, payload) == null ? payload.length : 0;
            }
        }
        Optional<byte[]> found = Optional.ofNullable(kept.get(wanted));
        for (Iterator<byte[]> oldest = kept.values().iterator(); bytes > MOST_BYTES; oldest.remove()) {
            bytes -= oldest.next().length;
        }
        return found;
    }

    private LogReader reader() {
        if (reader == null) {
            reader = new LogReader(cluster);
        }
        return reader;
    }

    void forget(Delivery delivery) {
        byte[] payload = kept.remove(new Key(delivery.eventId(), 0));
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
