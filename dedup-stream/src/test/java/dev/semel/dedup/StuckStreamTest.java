package dev.semel.dedup;

import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.RoleName;
import dev.semel.config.TopicSettings;
import dev.semel.testing.TestConfig;
import dev.semel.testing.TestKafka;
import dev.semel.topics.Cluster;
import dev.semel.topics.TopicSetup;
import dev.semel.topics.Topics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A transaction that never ends stops deduplication without an error from Kafka. The role must say so. */
@Tag("slow")
class StuckStreamTest {
    @Test
    @SuppressWarnings("removal") // Only a member of the group could get its metadata otherwise.
    void streamSaysWhyItIsStuckAndGoesOnOnceTheTransactionEnds(@TempDir Path folder) {
        TopicSettings settings = new TestConfig().topics();
        Topics topics = new Topics(settings.prefix());
        Cluster cluster = new Cluster(TestKafka.properties(), topics);
        soon().until(() ->
                TopicSetup.ensure(cluster, settings, Set.of(RoleName.DEDUP)).isUp());
        try (Producer<byte[], byte[]> stray =
                cluster.producer(Map.of("transactional.id", topics.prefix(), "transaction.timeout.ms", 600_000))) {
            stray.initTransactions();
            stray.beginTransaction();
            stray.sendOffsetsToTransaction(
                    Map.of(new TopicPartition(topics.raw(), 0), new OffsetAndMetadata(0)),
                    new ConsumerGroupMetadata(topics.dedupGroup()));

            try (DedupStream stream = new DedupStream(
                    cluster,
                    new DedupStream.Options(folder, "one", Duration.ofDays(1), 0, Duration.ofSeconds(6)),
                    new SimpleMeterRegistry())) {
                soon().untilAsserted(() -> assertThat(stream.health().detail()).contains("made no progress"));

                var unused = stray.send(new ProducerRecord<>(topics.clean(), 2, null, new byte[1]));
                soon().untilAsserted(() -> assertThat(stream.health().toString())
                        .contains("HALTED", "transaction open at " + topics.clean() + "-2@0"));

                stray.abortTransaction();
                soon().until(() -> stream.health().isUp());
            }
        }
    }
}
