package dev.semel.dedup;

import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/** The stream never resets its position by itself, so the very first one has to be given to it. */
final class InitialOffsets {
    private InitialOffsets() {}

    static void ensure(Cluster cluster) {
        Topics topics = cluster.topics();
        Admin admin = cluster.admin();
        try {
            Map<TopicPartition, Long> committed = AdminCalls.committedOffsets(admin, topics.dedupGroup());
            Map<TopicPartition, OffsetAndMetadata> first = new HashMap<>();
            for (TopicPartition partition : AdminCalls.partitions(admin, topics.raw())) {
                if (!committed.containsKey(partition)) {
                    first.put(partition, new OffsetAndMetadata(0));
                }
            }
            if (!first.isEmpty()) {
                requireUnused(admin, topics);
                AdminCalls.answer(admin.alterConsumerGroupOffsets(topics.dedupGroup(), first)
                        .all());
            }
        } catch (UnknownMemberIdException e) {
            throw new OutageException("The deduplication group, which another instance is starting,", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private static void requireUnused(Admin admin, Topics topics) {
        Map<TopicPartition, Long> ends =
                AdminCalls.endOffsets(admin, AdminCalls.partitions(admin, topics.clean()), Duration.ofSeconds(30));
        if (ends.values().stream().anyMatch(end -> end > 0)) {
            throw new OperatorException("""
                    Kafka no longer knows how far deduplication had read %s, and Semel does not guess. \
                    To read it again from its beginning, run: semel positions reset dedup""".formatted(topics.raw()));
        }
    }
}
