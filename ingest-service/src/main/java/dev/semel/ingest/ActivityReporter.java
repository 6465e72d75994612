package dev.semel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.Json;
import dev.semel.config.ReloadState;
import dev.semel.topics.Cluster;
import dev.semel.topics.IngestActivity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Publishes this instance's counts. Whether that works is also how an idle instance knows that Kafka is there. */
final class ActivityReporter implements AutoCloseable {
    private final String instance = UUID.randomUUID().toString();
    private final String topic;
    private final Producer<byte[], byte[]> producer;
    private final IngestCounters tallies;
    private final Clock clock;
    private final Instant startedAt;
    private final BackgroundLoop schedule;
    private volatile Health health = Health.waiting("Connecting to Kafka");
    private List<IngestActivity.SourceActivity> reported = List.of();
    private ReloadState reportedConfiguration = ReloadState.UNCHANGED;
    private Instant reportedAt = Instant.EPOCH;

    ActivityReporter(Cluster cluster, IngestCounters tallies, Clock clock) {
        this.topic = cluster.topics().activity();
        this.producer = cluster.producer(Map.of(
                "client.id", "semel-ingest-activity",
                "linger.ms", 0,
                "max.block.ms", 3_000,
                "request.timeout.ms", 3_000,
                "delivery.timeout.ms", 4_000));
        this.tallies = tallies;
        this.clock = clock;
        this.startedAt = clock.instant();
        this.schedule = BackgroundLoop.every(Duration.ofMillis(500), "ingest-activity", this::reportIfDue);
    }

    Health health() {
        return health;
    }

    private void reportIfDue() {
        Instant now = clock.instant();
        List<IngestActivity.SourceActivity> counts = tallies.snapshot(now);
        ReloadState configuration = tallies.configuration();
        if (counts.equals(reported)
                && configuration.equals(reportedConfiguration)
                && Duration.between(reportedAt, now).abs().compareTo(IngestActivity.HEARTBEAT) < 0) {
            return;
        }
        IngestActivity activity =
                new IngestActivity(IngestActivity.FORMAT, instance, startedAt, now, counts, configuration);
        try {
            producer.send(new ProducerRecord<>(topic, instance.getBytes(UTF_8), Json.bytes(activity)))
                    .get();
            reported = counts;
            reportedConfiguration = configuration;
            reportedAt = now;
            health = Health.UP;
        } catch (ExecutionException e) {
            health = Health.waiting("Kafka is not taking records: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        schedule.close();
        producer.close(Duration.ZERO);
    }
}
