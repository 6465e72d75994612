package dev.semel.ingest;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.topics.Cluster;
import dev.semel.topics.IngestActivity;
import dev.semel.topics.LogReader;
import dev.semel.topics.ReportTopic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Learns from other instances' reports, and from those of this one's earlier runs, when secrets were last used. Without
 * it a restart would make a secret that is in use look safe to retire.
 */
final class SecretUsageRecovery implements AutoCloseable {
    /** Each report is a whole summary, so the last few from each instance say it all. */
    private static final int MOST_REPORTS = 200;

    private final Cluster cluster;
    private final IngestCounters counters;
    private final Map<TopicPartition, Long> read = new HashMap<>();
    private final BackgroundLoop schedule;

    SecretUsageRecovery(Cluster cluster, IngestCounters counters) {
        this.cluster = cluster;
        this.counters = counters;
        this.schedule = BackgroundLoop.every(ReportTopic.SILENCE.minusSeconds(2), "secret-usage", this::catchUp);
    }

    private void catchUp() {
        if (Activity.OF_PROCESS.isQuiet() && !read.isEmpty()) {
            // No other instance is running, or the process would not be quiet.
            return;
        }
        try (LogReader reader = new LogReader(cluster)) {
            List<TopicPartition> partitions = reader.partitions(cluster.topics().activity());
            Map<TopicPartition, Long> from = new HashMap<>(reader.beginnings(partitions));
            Map<TopicPartition, Long> ends = reader.ends(partitions);
            ends.forEach((partition, end) ->
                    from.merge(partition, Math.max(end - MOST_REPORTS, read.getOrDefault(partition, 0L)), Math::max));
            reader.each(
                    from,
                    ends,
                    record -> IngestActivity.TOPIC.parse(record.value()).ifPresent(counters::learn));
            read.putAll(ends);
        }
    }

    @Override
    public void close() {
        schedule.close(Duration.ZERO);
    }
}
