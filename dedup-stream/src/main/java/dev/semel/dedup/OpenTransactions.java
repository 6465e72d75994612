package dev.semel.dedup;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks for a transaction that Kafka has left open on the stream's output. Nothing after it can be read, and no lag
 * shows, because the end of the committed records stands still too.
 */
final class OpenTransactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenTransactions.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int CHECKS = 9;

    /** Kafka normally aborts a dead producer's transaction within 20 seconds, so a hold is a stall before it is a halt. */
    private static final int CHECKS_TO_STALL = 4;

    /** The offset at which readers are blocked, and how many checks in a row have found it so. */
    private record Hold(long offset, int checks) {}

    private final Map<TopicPartition, Hold> holds = new HashMap<>();
    private final BackgroundLoop schedule;
    private volatile Health health = Health.UP;

    OpenTransactions(Cluster cluster, Duration stallTimeout) {
        schedule = BackgroundLoop.every(stallTimeout.dividedBy(CHECKS), "open-transactions", () -> check(cluster));
    }

    private void check(Cluster cluster) {
        Topics topics = cluster.topics();
        Admin admin = cluster.admin();
        try {
            List<TopicPartition> partitions = Stream.of(topics.clean(), topics.repeats(), topics.dedupChangelog())
                    .flatMap(topic -> AdminCalls.partitions(admin, topic).stream())
                    .toList();
            Map<TopicPartition, Long> written =
                    AdminCalls.endOffsets(admin, partitions, IsolationLevel.READ_UNCOMMITTED, TIMEOUT);
            Health now = judge(written, AdminCalls.endOffsets(admin, partitions, TIMEOUT));
            if (!now.isUp() && !now.equals(health)) {
                LOG.error("{}", now.detail());
            }
            health = now;
        } catch (KafkaException outage) {
            holds.clear();
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private Health judge(Map<TopicPartition, Long> written, Map<TopicPartition, Long> readable) {
        readable.forEach((partition, end) -> holds.compute(
                partition,
                (same, hold) -> end >= written.getOrDefault(partition, 0L)
                        ? null
                        : new Hold(end, hold != null && hold.offset() == end ? hold.checks() + 1 : 1)));
        if (!holds.isEmpty()) {
            Activity.OF_PROCESS.note();
        }
        String lasting = placesHeldPast(CHECKS);
        if (!lasting.isEmpty()) {
            return Health.stalled(
                    "nothing after %s can be read".formatted(lasting),
                    Health.halted(
                            "Kafka has left a transaction open at %s. See \"A transaction that stays open\" in docs/faults.md."
                                    .formatted(lasting)));
        }
        String held = placesHeldPast(CHECKS_TO_STALL);
        return held.isEmpty()
                ? Health.UP
                : Health.stalled(
                        "nothing after %s can be read".formatted(held),
                        Health.waiting("Kafka has not ended a transaction there"));
    }

    private String placesHeldPast(int checks) {
        return holds.entrySet().stream()
                .filter(hold -> hold.getValue().checks() > checks)
                .map(hold -> Envelope.place(
                        hold.getKey().topic(),
                        hold.getKey().partition(),
                        hold.getValue().offset()))
                .sorted()
                .collect(Collectors.joining(", "));
    }

    Health health() {
        return health;
    }

    @Override
    public void close() {
        schedule.close(Duration.ZERO);
    }
}
