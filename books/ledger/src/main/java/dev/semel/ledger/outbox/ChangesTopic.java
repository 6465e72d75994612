package dev.semel.ledger.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** The changes topic, written in Kafka transactions that each also record which round of the outbox they hold. */
public final class ChangesTopic implements AutoCloseable {
    /** The {@code ce_type} of every record. */
    public static final String TYPE = "dev.semel.payment.changed.v1";

    /** The last round that Kafka took. */
    public record Receipt(long round, String digest, List<String> rows) {
        static Receipt of(OffsetAndMetadata committed) {
            List<String> parts = List.of(committed.metadata().split(" ", -1));
            return new Receipt(committed.offset(), parts.get(0), parts.subList(1, parts.size()));
        }
    }

    private final Topics topics;
    private final Producer<byte[], byte[]> producer;
    private final KafkaConsumer<byte[], byte[]> group;

    public ChangesTopic(Cluster cluster) {
        topics = cluster.topics();
        producer = cluster.producer(Map.of(
                "transactional.id",
                name(topics),
                "client.id",
                "semel-outbox",
                "transaction.timeout.ms",
                20_000,
                "max.block.ms",
                15_000,
                "batch.size",
                256 << 10,
                "linger.ms",
                20,
                // The one codec that every client reads as it is installed.
                "compression.type",
                "gzip",
                "compression.gzip.level",
                1,
                "retry.backoff.ms",
                20));
        group = cluster.consumer(Map.of("group.id", name(topics), "default.api.timeout.ms", 15_000));
    }

    /** The ID of the consumer group that stores the last round, which is also the transactional ID. */
    static String name(Topics topics) {
        return topics.ledgerGroup() + ".outbox";
    }

    static TopicPartition receiptPlace(Topics topics) {
        return new TopicPartition(topics.changes(), 0);
    }

    /** Fences any earlier relay, and aborts its open transaction. */
    public Optional<Receipt> takeOver() {
        producer.initTransactions();
        return Optional.ofNullable(group.committed(Set.of(receiptPlace(topics))).get(receiptPlace(topics)))
                .map(Receipt::of);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if any send did.
    public void publish(List<OutboxMessage> messages, Receipt receipt) {
        producer.beginTransaction();
        messages.forEach(each -> producer.send(record(each)));
        String note = Stream.concat(Stream.of(receipt.digest()), receipt.rows().stream())
                .collect(Collectors.joining(" "));
        producer.sendOffsetsToTransaction(
                Map.of(receiptPlace(topics), new OffsetAndMetadata(receipt.round(), note)), group.groupMetadata());
        producer.commitTransaction();
    }

    private ProducerRecord<byte[], byte[]> record(OutboxMessage change) {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topics.changes(), change.paymentId().getBytes(UTF_8), change.value());
        BiConsumer<String, String> header = (name, value) -> record.headers().add(name, value.getBytes(UTF_8));
        header.accept("ce_specversion", "1.0");
        header.accept("ce_id", PublishedChange.id(change.paymentId(), change.version()));
        header.accept("ce_source", change.account());
        header.accept("ce_type", TYPE);
        header.accept("ce_subject", change.paymentId());
        header.accept("ce_time", change.at().toString());
        header.accept("content-type", "application/json");
        return record;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        group.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
