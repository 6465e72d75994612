package dev.semel.ingest;

import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.Check;
import dev.semel.common.Health;
import dev.semel.common.RoleName;
import dev.semel.config.TopicSettings;
import dev.semel.testing.TestConfig;
import dev.semel.testing.TestKafka;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.TopicSetup;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics that an administrator made before Semel came. */
@Tag("slow")
class TopicSetupTest {
    private final TestConfig config = new TestConfig();
    private final Cluster cluster =
            new Cluster(TestKafka.properties(), new Topics(settings().prefix()));
    private final Admin admin = cluster.admin();
    private final String raw = cluster.topics().raw();

    @AfterEach
    void close() {
        admin.close();
    }

    @ParameterizedTest
    @CsvSource({
        "cleanup.policy, compact",
        "message.timestamp.type, LogAppendTime",
        "unclean.leader.election.enable, true"
    })
    void unsafeSettingIsNamedAndStopsTheStart(String setting, String value) {
        makeRaw(Map.of(setting, value));

        Health health = ensure();

        assertThat(health.state()).isEqualTo(Health.State.HALTED);
        assertThat(health.detail()).contains(raw, setting + " is " + value).hasLineCount(1);
    }

    @Test
    void shortRetentionIsNamedByCheckAndRaisedByTheStart() {
        makeRaw(Map.of("retention.ms", "60000"));

        assertThat(TopicSetup.check(cluster, settings(), Set.of(RoleName.INGEST)))
                .anyMatch(check ->
                        check.result() == Check.Result.WARNING && check.detail().contains("retention.ms is 60000"));
        assertThat(retention()).isEqualTo(60_000);
        assertThat(AdminCalls.answer(admin.listTopics().names()))
                .doesNotContain(cluster.topics().activity());

        assertThat(ensure()).isEqualTo(Health.UP);
        soon().until(() -> retention() == Duration.ofDays(90).toMillis());
    }

    @Test
    void longRetentionIsShortenedOnlyWhenTheSettingsAskForIt() {
        makeRaw(Map.of("retention.ms", "-1"));

        assertThat(TopicSetup.check(cluster, settings(), Set.of(RoleName.INGEST)))
                .noneMatch(check -> check.detail().contains("retention.ms"));

        config.section("/topics/retention").put("raw", "40d");
        assertThat(ensure()).isEqualTo(Health.UP);
        soon().until(() -> retention() == Duration.ofDays(40).toMillis());
    }

    @Test
    void replicasThatTheClusterCannotGiveYetAreWaitedFor() {
        config.section("/topics").put("replication", 3);

        assertThat(ensure().toString()).contains("WAITING", "needs 3 brokers");
    }

    private void makeRaw(Map<String, String> configs) {
        AdminCalls.answer(admin.createTopics(List.of(new NewTopic(raw, 4, (short) 1).configs(configs)))
                .all());
        soon().ignoreExceptions().until(() -> retention() != 0);
    }

    private long retention() {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, raw);
        return Long.parseLong(
                AdminCalls.answer(admin.describeConfigs(List.of(topic)).all())
                        .get(topic)
                        .get("retention.ms")
                        .value());
    }

    private Health ensure() {
        return TopicSetup.ensure(cluster, settings(), Set.of(RoleName.INGEST));
    }

    private TopicSettings settings() {
        return config.topics();
    }
}
