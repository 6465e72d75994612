package dev.semel.consumer;

import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Health;
import dev.semel.common.Json;
import dev.semel.ledger.position.Position;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.testing.ledger.TestTopics;
import dev.semel.topics.Topics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The ledger role in the test's JVM, between real topics and a real database. */
final class RunningConsumer implements AutoCloseable {
    final TestLedger ledger;
    final TestTopics topics;
    private final LedgerConsumer consumer;
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    RunningConsumer(int partitions) {
        TestConfig config = new TestConfig();
        config.section("/topics").put("partitions", partitions);
        config.source("paystack", "shop", "paystack");
        ledger = new TestLedger(config);
        topics = new TestTopics(ledger);
        consumer = new LedgerConsumer(
                topics.cluster(),
                "test",
                ledger.books(),
                ledger.sources(),
                Duration.ofMillis(200),
                new SimpleMeterRegistry());
    }

    Health health() {
        return consumer.health();
    }

    void book(Object... stripeEvents) {
        publish("stripe", stripeEvents);
        drain();
    }

    void publish(String source, Object... bodies) {
        topics.publish(source, bodies)
                .forEach(record ->
                        ends.put(new TopicPartition(record.topic(), record.partition()), record.offset() + 1));
    }

    /** Waits until the ledger has read all that was published. */
    void drain() {
        soon().untilAsserted(() -> assertThat(ledger.sql(Position::all).stream()
                        .collect(Collectors.toMap(
                                position -> new TopicPartition(position.topic(), position.partition()),
                                Position::nextOffset)))
                .as(health().toString())
                .containsAllEntriesOf(ends));
    }

    /** What a downstream service reads. */
    List<JsonNode> changes() {
        return topics.records(Topics::changes).stream()
                .map(record -> Json.read(record.value(), JsonNode.class))
                .toList();
    }

    @Override
    public void close() {
        consumer.close();
        topics.close();
        ledger.close();
    }
}
