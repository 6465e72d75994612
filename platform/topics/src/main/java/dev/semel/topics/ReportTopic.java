package dev.semel.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.Json;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A topic on which each running instance reports about itself, as JSON under its name. */
public record ReportTopic<T>(Function<Topics, String> name, Class<T> type, Predicate<T> hasKnownFormat) {
    /** An instance reports at least this often while it can reach Kafka. */
    static final Duration HEARTBEAT = Duration.ofSeconds(4);

    /** An instance that has not reported for this long counts as gone. */
    public static final Duration SILENCE = HEARTBEAT.multipliedBy(3);

    /** The latest report of each instance that is running. */
    public Collection<T> running(Cluster cluster, Instant now) {
        Map<String, T> latest = new TreeMap<>();
        try (LogReader reader = new LogReader(cluster)) {
            List<TopicPartition> partitions = reader.partitions(name.apply(cluster.topics()));
            reader.each(reader.since(partitions, now.minus(SILENCE)), reader.ends(partitions), record -> {
                if (record.key() != null) {
                    latest.compute(
                            new String(record.key(), UTF_8),
                            (instance, earlier) -> parse(record.value()).orElse(null));
                }
            });
        }
        return latest.values();
    }

    /** Empty for a record of another format, as during an upgrade, or one that Semel did not write. */
    public Optional<T> parse(byte @Nullable [] value) {
        try {
            return Optional.ofNullable(value).map(json -> Json.read(json, type)).filter(hasKnownFormat);
        } catch (UncheckedIOException e) {
            return Optional.empty();
        }
    }
}
