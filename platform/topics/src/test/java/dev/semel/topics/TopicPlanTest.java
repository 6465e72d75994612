package dev.semel.topics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicPlanTest {
    private static final TopicPlan PLAN =
            new TopicPlan("raw", OptionalInt.of(1), Optional.of(Duration.ofDays(90)), false);

    @ParameterizedTest(name = "{0} brokers, {1} replicas, {2} in sync, synced {3}: {4}")
    @CsvSource({
        "3, 3, 2, false, ''",
        "3, 3, 1, false, PROBLEM min.insync.replicas is 1",
        "3, 3, 1, true, ''",
        "3, 1, 1, true, WARNING its replication is 1",
        "1, 1, 1, true, ''",
        "1, 1, 2, false, WARNING with replication 1"
    })
    void acknowledgementMustRestOnTwoCopiesOrASyncedOne(
            int brokers, int replicas, int inSync, boolean synced, String verdict) {
        List<Node> nodes = IntStream.range(0, replicas)
                .mapToObj(id -> new Node(id, "broker", 9092))
                .toList();
        TopicDescription topic =
                new TopicDescription("raw", false, List.of(new TopicPartitionInfo(0, nodes.get(0), nodes, nodes)));
        Config config = new Config(List.of(
                new ConfigEntry("min.insync.replicas", Integer.toString(inSync)),
                new ConfigEntry("flush.messages", Long.toString(synced ? 1 : Long.MAX_VALUE))));

        List<String> found = PLAN.judge(topic, config, brokers).stream()
                .map(check -> check.result() + " " + check.detail())
                .toList();

        assertThat(found).hasSize(verdict.isEmpty() ? 0 : 1).allMatch(line -> line.startsWith(verdict));
    }
}
