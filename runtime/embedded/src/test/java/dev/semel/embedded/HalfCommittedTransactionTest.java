package dev.semel.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class HalfCommittedTransactionTest {
    private static final String TOPIC = "payments";

    /** So many that the broker is still marking them when it is killed. */
    private static final int PARTITIONS = 150;

    @Test
    void commitThatAKillInterruptedIsFinishedOnEveryPartition(@TempDir Path scratch) throws Exception {
        Path folder = scratch.resolve("kafka");
        KafkaProducer<String, String> producer;
        try (OtherJvm killed = new OtherJvm("kafka", folder)) {
            try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", killed.address()))) {
                admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1)))
                        .all()
                        .get();
            }
            producer = new KafkaProducer<>(
                    Map.of("bootstrap.servers", killed.address(), "transactional.id", "writer"),
                    new StringSerializer(),
                    new StringSerializer());
            producer.initTransactions();
            producer.beginTransaction();
            for (int partition = 0; partition < PARTITIONS; partition++) {
                var unused = producer.send(new ProducerRecord<>(TOPIC, partition, "key", "committed"));
            }
            producer.commitTransaction();
        }
        producer.close(Duration.ZERO);

        try (EmbeddedKafka recovered = EmbeddedKafka.start(folder, 0);
                Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", recovered.bootstrapServers()))) {
            Instant deadline = Instant.now().plusSeconds(60);
            while (stillOpen(admin) > 0 && Instant.now().isBefore(deadline)) {
                Thread.sleep(200);
            }
            assertThat(stillOpen(admin))
                    .as("partitions whose record no reader can see")
                    .isZero();
        }
    }

    private static long stillOpen(Admin admin) throws Exception {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, PARTITIONS)
                .boxed()
                .collect(Collectors.toMap(
                        partition -> new TopicPartition(TOPIC, partition), partition -> OffsetSpec.latest()));
        return admin
                .listOffsets(ends, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all()
                .get()
                .values()
                .stream()
                .filter(end -> end.offset() == 0)
                .count();
    }
}
