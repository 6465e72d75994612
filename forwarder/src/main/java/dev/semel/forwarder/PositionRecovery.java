package dev.semel.forwarder;

import dev.semel.database.Database;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.topics.LogReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds where a handler's reading of its topic goes on, in a Kafka that may have been trimmed, restored or replaced. */
record PositionRecovery(LogReader reader, Database database, String topicId, List<TopicPartition> partitions) {
    private static final Logger LOG = LoggerFactory.getLogger(PositionRecovery.class);

    void recover(Handler handler, HandlerQueue queue, Instant now) {
        Instant since = database.transaction(queue::lock);
        List<HandlerPosition> stored = database.transaction(sql -> HandlerPosition.of(sql, queue));
        Map<TopicPartition, Long> beginnings = reader.beginnings(partitions);
        Map<TopicPartition, Long> ends = reader.ends(partitions);
        Map<TopicPartition, Long> starts = reader.since(partitions, since);
        boolean replaced = stored.stream()
                .anyMatch(position -> position.partition() >= partitions.size()
                        || !isInThisLog(position, partitions.get(position.partition()), beginnings, ends));
        List<HandlerPosition> positions = new ArrayList<>();
        List<NewCase> losses = new ArrayList<>();
        for (TopicPartition partition : partitions) {
            long beginning = beginnings.getOrDefault(partition, 0L);
            HandlerPosition start = new HandlerPosition(
                    queue.id(), partition.partition(), topicId, starts.getOrDefault(partition, 0L), null, null);
            // Reading again is safe, because a queue takes no event twice.
            HandlerPosition known = stored.stream()
                    .filter(position -> !replaced && position.partition() == partition.partition())
                    .findFirst()
                    .orElse(start);
            if (known.next() < beginning) {
                losses.add(UndeliveredCases.pastRetention(handler, queue, topicId, partition, known.next(), beginning));
                known = start;
            }
            positions.add(known);
        }
        if (positions.equals(stored) && !replaced) {
            return;
        }
        database.run(sql -> {
            // Noticing a restore can move a new handler's start back, while it has no positions that would show it.
            boolean startMoved = !queue.lock(sql).equals(since) && stored.isEmpty();
            if (startMoved || !HandlerPosition.of(sql, queue).equals(stored)) {
                return;
            }
            LostEvents lost = new LostEvents(handler, queue);
            if (replaced) {
                LOG.warn("The topic is not the one that {} was forwarded from, so it is read again", handler.source());
                lost.forgetPlaces(sql, now);
            } else if (!losses.isEmpty()) {
                lost.noteLoss(sql);
            }
            sql.update("DELETE FROM handler_positions WHERE handler = ?", queue.id());
            HandlerPosition.save(sql, positions);
            Cases.open(sql, losses, now);
        });
    }

    private boolean isInThisLog(
            HandlerPosition position,
            TopicPartition partition,
            Map<TopicPartition, Long> beginnings,
            Map<TopicPartition, Long> ends) {
        if (!position.topicId().equals(topicId) || position.next() > ends.getOrDefault(partition, Long.MAX_VALUE)) {
            return false;
        }
        Long last = position.lastOffset();
        return last == null
                || last < beginnings.getOrDefault(partition, 0L)
                || reader.read(Map.of(partition, last), Map.of(partition, last + 1)).records().stream()
                        .anyMatch(record -> HandlerPosition.idOf(record).equals(position.lastEventId()));
    }
}
