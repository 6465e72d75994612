package dev.semel.repair.erasure;

import static java.util.Objects.requireNonNull;

import dev.semel.common.OutageException;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * A topic that may hold an erased customer's data. Kafka cannot delete single records.
 *
 * @param until when Kafka will have deleted all that the topic holds now; null if its settings set no such time
 */
public record KafkaCopy(
        String topic, String holds, @Nullable Instant until) {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final Duration AS_GOOD_AS_FOREVER = ChronoUnit.CENTURIES.getDuration();

    /** By the topics' own settings, since a topic can keep records longer than the configuration says. */
    public static List<KafkaCopy> in(Cluster cluster, Instant now) {
        Topics topics = cluster.topics();
        List<Map.Entry<String, String>> contents = List.of(
                Map.entry(topics.raw(), "every delivery's payload"),
                Map.entry(topics.clean(), "each event's payload"),
                Map.entry(topics.repeats(), "the payloads of conflicting repeats"),
                Map.entry(topics.changes(), "the customer's ID in earlier changes"));
        Admin admin = cluster.admin();
        try {
            Map<ConfigResource, Config> settings = AdminCalls.answer(
                    admin.describeConfigs(contents.stream()
                                    .map(each -> resource(each.getKey()))
                                    .toList())
                            .all(),
                    LONGEST_WAIT);
            return contents.stream()
                    .map(each -> new KafkaCopy(
                            each.getKey(),
                            each.getValue(),
                            deletedBy(requireNonNull(settings.get(resource(each.getKey()))), now)))
                    .toList();
        } catch (KafkaException e) {
            throw new OutageException(
                    "Kafka",
                    "it did not say how long it keeps records, so nothing was erased. "
                            + cluster.explain(e).detail());
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    /** Kafka deletes a segment once its newest record has expired, and the open segment takes records for a while yet. */
    private static @Nullable Instant deletedBy(Config topic, Instant now) {
        Duration retention = span(topic.get(TopicConfig.RETENTION_MS_CONFIG));
        Duration segment = span(topic.get(TopicConfig.SEGMENT_MS_CONFIG));
        return retention == null || segment == null
                ? null
                : now.plus(retention).plus(segment).truncatedTo(ChronoUnit.SECONDS);
    }

    private static @Nullable Duration span(@Nullable ConfigEntry setting) {
        if (setting == null || setting.value() == null) {
            return null;
        }
        Duration span = Duration.ofMillis(Long.parseLong(setting.value()));
        return span.isNegative() || span.compareTo(AS_GOOD_AS_FOREVER) > 0 ? null : span;
    }
}
