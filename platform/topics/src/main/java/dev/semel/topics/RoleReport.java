package dev.semel.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.Health;
import dev.semel.common.Json;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How one instance of a role is doing: a record on the health topic, as JSON. It is how the operator API learns why a
 * role in another process has halted. An instance that stops says so with a record that has no value.
 */
public record RoleReport(int format, String role, String instance, Health.State state, String detail) {
    public static final int FORMAT = 1;

    /** The latest report of each instance that has been heard from lately. */
    public static Collection<RoleReport> running(Cluster cluster, Instant now) {
        Map<String, RoleReport> latest = new TreeMap<>();
        try (LogReader reader = new LogReader(cluster)) {
            List<TopicPartition> partitions = reader.partitions(cluster.topics().roleHealth());
            reader.each(
                    reader.since(partitions, now.minus(IngestActivity.SILENCE)), reader.ends(partitions), record -> {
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
    private static Optional<RoleReport> parse(byte @Nullable [] value) {
        try {
            return Optional.ofNullable(value)
                    .map(json -> Json.read(json, RoleReport.class))
                    .filter(report -> report.format() == FORMAT);
        } catch (UncheckedIOException e) {
            return Optional.empty();
        }
    }
}
