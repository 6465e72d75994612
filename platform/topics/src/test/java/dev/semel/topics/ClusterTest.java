package dev.semel.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.Health;
import dev.semel.config.ConfigFile;
import dev.semel.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;

class ClusterTest {
    @Test
    void propertiesThatWouldBreakAGuaranteeAreRefusedWithAnyPrefix() {
        assertThatThrownBy(() -> cluster("producer.acks: 1, group.id: mine, isolation.level: read_committed"))
                .hasMessageContainingAll(
                        "2 errors", "kafka.producer.acks can only be all", "kafka.group.id is chosen by Semel");
    }

    @Test
    void longRequestTimeoutOfAManagedServiceDoesNotClashWithSemelsOwnDeadline() {
        Cluster cluster = cluster("request.timeout.ms: 60000, producer.client.id: theirs");

        try (Producer<byte[], byte[]> producer =
                cluster.producer(Map.of("request.timeout.ms", 3_000, "delivery.timeout.ms", 5_000))) {
            assertThat(producer.metrics().keySet())
                    .anyMatch(metric -> "theirs".equals(metric.tags().get("client-id")));
        }
    }

    @Test
    void brokenJaasEntryIsExplainedWithoutItsPassword() {
        Cluster cluster = cluster(
                "security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: 'Module required password=very hidden;'");

        Health health = cluster.explain(
                org.assertj.core.api.Assertions.catchThrowableOfType(KafkaException.class, cluster::admin));

        assertThat(health.toString()).contains("HALTED", "sasl.jaas.config").doesNotContain("hidden");
    }

    private static Cluster cluster(String properties) {
        int unused;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            unused = socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String yaml = "kafka: {bootstrap.servers: '127.0.0.1:%d', %s}".formatted(unused, properties);
        return new Cluster(
                ConfigFile.parse("semel.yaml", yaml, Map.of(), Settings::read).kafka(), new Topics("semel"));
    }
}
