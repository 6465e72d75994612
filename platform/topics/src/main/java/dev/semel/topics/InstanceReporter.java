package dev.semel.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.Json;
import dev.semel.common.Role;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Publishes an instance's state when it changes, and as a heartbeat. Whether that works is also how an idle instance
 * knows that Kafka is there.
 */
public final class InstanceReporter<S, T> implements Role {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

    private final String topic;
    private final byte[] instance;
    private final Function<S, T> report;
    private final Producer<byte[], byte[]> producer;
    private final BackgroundLoop loop;
    private volatile Health health = Health.waiting("Connecting to Kafka");
    private @Nullable S reported;
    private long reportedAt;

    public InstanceReporter(
            Cluster cluster, ReportTopic<T> topic, String instance, Supplier<S> state, Function<S, T> report) {
        this.topic = topic.name().apply(cluster.topics());
        this.instance = instance.getBytes(UTF_8);
        this.report = report;
        this.producer = cluster.producer(Map.of(
                "client.id", this.topic,
                "linger.ms", 0,
                "max.block.ms", 3_000,
                "request.timeout.ms", 3_000,
                "delivery.timeout.ms", 4_000));
        this.loop = new BackgroundLoop("report", null, BETWEEN_LOOKS)
                .withoutRest()
                .start(() -> {
                    reportIfDue(state.get());
                    return Activity.OF_PROCESS.isQuiet() ? ReportTopic.HEARTBEAT.dividedBy(2) : BETWEEN_LOOKS;
                });
    }

    private void reportIfDue(S state) {
        if (state.equals(reported) && System.nanoTime() - reportedAt < ReportTopic.HEARTBEAT.toNanos()) {
            return;
        }
        try {
            producer.send(new ProducerRecord<>(topic, instance, Json.bytes(report.apply(state))))
                    .get();
            reported = state;
            reportedAt = System.nanoTime();
            health = Health.UP;
        } catch (ExecutionException e) {
            health = Health.waiting("Kafka is not taking records: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Health health() {
        return health;
    }

    /** Stops, and says so by a record without a value, so that readers need not wait for the silence. */
    @SuppressWarnings("FutureReturnValueIgnored") // If it is lost, the silence says the same.
    public void signOff() {
        loop.close();
        producer.send(new ProducerRecord<>(topic, instance, null));
        producer.close(Duration.ofSeconds(1));
    }

    @Override
    public void close() {
        loop.close();
        producer.close(Duration.ZERO);
    }
}
