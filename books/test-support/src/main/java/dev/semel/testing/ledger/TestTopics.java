package dev.semel.testing.ledger;

import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.Health;
import dev.semel.common.RoleName;
import dev.semel.config.TopicSettings;
import dev.semel.core.Fingerprint;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.outbox.ChangesTopic;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.testing.Machine;
import dev.semel.testing.TestKafka;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import dev.semel.topics.TopicSetup;
import dev.semel.topics.Topics;
import dev.semel.topics.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;

/** A ledger's topics on the build's broker. The test stands in for ingest and deduplication. */
public final class TestTopics implements AutoCloseable {
    private final TestLedger ledger;
    private final Cluster cluster;
    private final Producer<byte[], byte[]> producer;
    private final Map<ProviderKey, Fingerprint> seen = new HashMap<>();

    public TestTopics(TestLedger ledger) {
        this.ledger = ledger;
        TopicSettings settings = ledger.settings().topics();
        cluster = new Cluster(TestKafka.properties(), new Topics(settings.prefix()));
        soon().untilAsserted(() -> assertThat(TopicSetup.ensure(cluster, settings, EnumSet.allOf(RoleName.class)))
                .isEqualTo(Health.UP));
        producer = cluster.producer(Map.of("linger.ms", 0));
    }

    public Cluster cluster() {
        return cluster;
    }

    /** Writes each body to the raw topic, and then to the clean or the repeats topic. Returns the records of those two. */
    public synchronized List<ConsumerRecord<byte[], byte[]>> publish(String source, Object... bodies) {
        Topics topics = cluster.topics();
        List<Callable<ConsumerRecord<byte[], byte[]>>> written = new ArrayList<>();
        for (Object body : bodies) {
            for (ConsumerRecord<byte[], byte[]> record : ledger.records(source, body)) {
                Envelope envelope = Envelope.of(record);
                Future<?> raw = producer.send(
                        envelope.toRawRecord(topics.raw(), Instant.ofEpochMilli(record.timestamp()), record.value()));
                Verdict verdict = judge(envelope);
                Headers headers = envelope.toHeaders();
                if (verdict != Verdict.FIRST) {
                    verdict.mark(headers);
                }
                String topic = verdict == Verdict.FIRST ? topics.clean() : topics.repeats();
                byte[] value = verdict == Verdict.DUPLICATE ? null : record.value();
                Future<RecordMetadata> sent = producer.send(
                        new ProducerRecord<>(topic, null, record.timestamp(), envelope.paymentKey(), value, headers));
                written.add(() -> {
                    raw.get();
                    return new ConsumerRecord<>(
                            topic,
                            sent.get().partition(),
                            sent.get().offset(),
                            record.timestamp(),
                            record.timestampType(),
                            0,
                            0,
                            envelope.paymentKey(),
                            value,
                            headers,
                            Optional.empty());
                });
            }
        }
        return written.stream().map(Machine::io).toList();
    }

    /** Moves the outbox to the changes topic, as the ledger role does. */
    public void relay() {
        try (ChangesTopic topic = new ChangesTopic(cluster)) {
            topic.takeOver();
            Outbox.Round round = ledger.sql(Outbox::next);
            topic.publish(round.announcements(), new ChangesTopic.Receipt(1, round.digest(), round.rows()));
            ledger.books().run(sql -> Outbox.delete(sql, round));
        }
    }

    /** Removes every record, as retention would. */
    public void empty(Function<Topics, String> topic) {
        try (Admin admin = cluster.admin()) {
            AdminCalls.answer(admin.deleteRecords(AdminCalls.partitions(admin, topic.apply(cluster.topics())).stream()
                            .collect(Collectors.toMap(
                                    partition -> partition, partition -> RecordsToDelete.beforeOffset(-1))))
                    .all());
        }
    }

    private Verdict judge(Envelope envelope) {
        if (envelope.unreadable() != null) {
            return Verdict.UNREADABLE;
        }
        Fingerprint first = seen.putIfAbsent(EventReader.keyOf(envelope), envelope.fingerprint());
        if (first == null) {
            return Verdict.FIRST;
        }
        return first.conflictsWith(envelope.fingerprint()) ? Verdict.CONFLICT : Verdict.DUPLICATE;
    }

    public List<ConsumerRecord<byte[], byte[]>> records(Function<Topics, String> topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (LogReader reader = new LogReader(cluster)) {
            List<TopicPartition> partitions = reader.partitions(topic.apply(cluster.topics()));
            reader.each(reader.beginnings(partitions), reader.ends(partitions), records::add);
        }
        return records;
    }

    @Override
    public void close() {
        producer.close();
    }
}
