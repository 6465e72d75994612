package dev.semel.repair;

import dev.semel.common.OutageException;
import dev.semel.providers.Event;
import dev.semel.providers.source.Source;
import dev.semel.topics.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;

/** Appends events to the raw topic that did not come as a webhook just now, so that they pass through the same stages as a webhook. */
public final class RawAppender {
    private RawAppender() {}

    public static void append(Cluster cluster, Source source, List<Event> events, Instant now) {
        if (events.isEmpty()) {
            return;
        }
        try (Producer<byte[], byte[]> producer = cluster.producer(
                Map.of("max.block.ms", 10_000, "request.timeout.ms", 10_000, "delivery.timeout.ms", 20_000))) {
            List<Future<RecordMetadata>> sent = events.stream()
                    .map(event ->
                            producer.send(source.rawRecord(cluster.topics().raw(), event, now)))
                    .toList();
            for (Future<RecordMetadata> each : sent) {
                each.get();
            }
        } catch (ExecutionException e) {
            throw KafkaFailures.of(new KafkaException(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("Kafka", e);
        }
    }
}
