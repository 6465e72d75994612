package dev.semel.forwarder;

import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.outbox.ChangesTopic;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far one partition of a handler's topic has been queued for it. */
record HandlerPosition(
        long handler,
        int partition,
        String topicId,
        long next,
        @Nullable Long lastOffset,
        @Nullable String lastEventId) {
    private static final Columns<HandlerPosition> COLUMNS = new Columns<HandlerPosition>("handler_positions")
            .number("handler", HandlerPosition::handler)
            .number("partition", position -> (long) position.partition())
            .text("topic_id", HandlerPosition::topicId)
            .number("next_offset", HandlerPosition::next)
            .number("last_offset", HandlerPosition::lastOffset)
            .text("last_event_id", HandlerPosition::lastEventId);

    /** In the order of their partitions. */
    static List<HandlerPosition> of(Sql sql, HandlerQueue queue) {
        return sql.list(
                "SELECT handler, partition, topic_id, next_offset AS next, last_offset, last_event_id FROM handler_positions WHERE handler = ? ORDER BY partition",
                HandlerPosition.class,
                queue.id());
    }

    static Map<TopicPartition, Long> offsets(List<HandlerPosition> positions, String topic) {
        return positions.stream()
                .collect(Collectors.toMap(at -> new TopicPartition(topic, at.partition()), HandlerPosition::next));
    }

    static void save(Sql sql, List<HandlerPosition> positions) {
        COLUMNS.replace(sql, positions, "handler, partition");
    }

    /** Tells a record from another at the same offset. A record that Semel did not write has only its place. */
    static String idOf(ConsumerRecord<?, ?> record) {
        return ChangesTopic.TYPE.equals(Envelope.get(record.headers(), "ce_type"))
                ? String.valueOf(Envelope.get(record.headers(), "ce_id"))
                : Envelope.of(record).eventId();
    }

    HandlerPosition after(LogReader.Slice slice, String topic) {
        long offset = slice.next().getOrDefault(new TopicPartition(topic, partition), next);
        return slice.records().stream()
                .filter(record -> record.partition() == partition)
                .reduce((earlier, later) -> later)
                .map(last -> new HandlerPosition(handler, partition, topicId, offset, last.offset(), idOf(last)))
                .orElseGet(() -> new HandlerPosition(handler, partition, topicId, offset, lastOffset, lastEventId));
    }
}
