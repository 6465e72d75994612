package dev.semel.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.Json;
import dev.semel.common.RoleName;
import dev.semel.topics.Cluster;
import dev.semel.topics.IngestActivity;
import dev.semel.topics.RoleReport;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Publishes an instance's health, for {@code semel status} in another process. */
final class HealthReporter implements AutoCloseable {
    private final String topic;
    private final RoleName role;
    private final String instance;
    private final Supplier<Health> health;
    private final Producer<byte[], byte[]> producer;
    private final BackgroundLoop schedule;
    private Health reported = Health.waiting("");
    private long reportedAt;

    HealthReporter(Cluster cluster, RoleName role, String instance, Supplier<Health> health) {
        this.topic = cluster.topics().roleHealth();
        this.role = role;
        this.instance = instance;
        this.health = health;
        this.producer = cluster.producer(Map.of(
                "client.id",
                "semel-health",
                "linger.ms",
                0,
                "max.block.ms",
                1_000,
                "request.timeout.ms",
                3_000,
                "delivery.timeout.ms",
                4_000));
        this.schedule = BackgroundLoop.every(Duration.ofMillis(500), "health", this::reportIfDue);
    }

    private void reportIfDue() {
        Health now = health.get();
        if (!now.equals(reported) || System.nanoTime() - reportedAt > IngestActivity.HEARTBEAT.toNanos()) {
            reported = now;
            reportedAt = System.nanoTime();
            send(Json.bytes(new RoleReport(RoleReport.FORMAT, role.toString(), instance, now.state(), now.detail())));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next report makes up for a lost one.
    private void send(byte @Nullable [] report) {
        producer.send(new ProducerRecord<>(topic, instance.getBytes(UTF_8), report));
    }

    @Override
    public void close() {
        schedule.close(Duration.ofSeconds(2));
        send(null);
        producer.close(Duration.ofSeconds(1));
    }
}
