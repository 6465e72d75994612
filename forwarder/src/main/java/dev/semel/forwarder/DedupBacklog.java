package dev.semel.forwarder;

import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The events that ingest has stored and deduplication has yet to pass on, as they were at one moment. */
record DedupBacklog(Map<TopicPartition, Long> from, Map<TopicPartition, Long> until) {
    static final DedupBacklog NONE = new DedupBacklog(Map.of(), Map.of());

    private static final Logger LOG = LoggerFactory.getLogger(DedupBacklog.class);

    /** Empty while Kafka is away, when a skip must still work. */
    static DedupBacklog now(Admin admin, Topics topics, Duration timeout) {
        try {
            Map<TopicPartition, Long> from =
                    new HashMap<>(AdminCalls.committedOffsets(admin, topics.dedupGroup(), timeout));
            from.keySet().removeIf(partition -> !partition.topic().equals(topics.raw()));
            return new DedupBacklog(
                    from, from.isEmpty() ? Map.of() : AdminCalls.endOffsets(admin, from.keySet(), timeout));
        } catch (KafkaException e) {
            LOG.warn("Kafka did not say which events await deduplication, so a skip may not cover them");
            return NONE;
        }
    }

    /** Notes them as skipped, so that they stay unsent however late they reach the clean topic. */
    void skip(Cluster cluster, Books books, Handler handler) {
        if (AdminCalls.lag(until, from) == 0) {
            return;
        }
        try (LogReader reader = new LogReader(cluster)) {
            Map<TopicPartition, Long> start = new HashMap<>(from);
            reader.beginnings(from.keySet()).forEach((partition, oldest) -> start.merge(partition, oldest, Math::max));
            for (LogReader.Slice slice = new LogReader.Slice(List.of(), start); !slice.reaches(until); ) {
                slice = reader.read(slice.next(), until);
                List<ConsumerRecord<byte[], byte[]>> records = slice.records();
                books.run(sql -> skip(sql, handler, records, books.now()));
            }
        }
    }

    private static void skip(Sql sql, Handler handler, List<ConsumerRecord<byte[], byte[]>> records, Instant now) {
        HandlerQueue queue = HandlerQueue.find(sql, handler).orElseThrow(HandlerQueue::lost);
        queue.lock(sql);
        List<Delivery> skipped = Delivery.allFor(sql, handler, queue, records, now).stream()
                .map(event -> event.unplaced().with(Delivery.Standing.of(Delivery.State.SKIPPED)))
                .toList();
        // One that the queue refuses becomes a case when it reaches the clean topic.
        EventFailure.among(sql, skipped, part -> Delivery.COLUMNS.insert(sql, part, "ON CONFLICT DO NOTHING"));
    }
}
