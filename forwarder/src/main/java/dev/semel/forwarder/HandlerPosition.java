package dev.semel.forwarder;

import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far one partition of the clean topic has been queued for a handler. */
record HandlerPosition(
        long handler,
        int partition,
        String topicId,
        long next,
        @Nullable Long lastOffset,
        @Nullable String lastEventId) {
    private static final Columns<HandlerPosition> COLUMNS = new Columns<HandlerPosition>("handler_positions")
            .number("handler", HandlerPosition::handler)
            .number("partition", place -> (long) place.partition())
            .text("topic_id", HandlerPosition::topicId)
            .number("next_offset", HandlerPosition::next)
            .number("last_offset", HandlerPosition::lastOffset)
            .text("last_event_id", HandlerPosition::lastEventId);

    /** In the order of their partitions. */
    static List<HandlerPosition> of(Sql sql, HandlerQueue queue) {
        return sql.list(
                "SELECT partition, topic_id, next_offset, last_offset, last_event_id FROM handler_positions WHERE handler = ? ORDER BY partition",
                row -> new HandlerPosition(
                        queue.id(),
                        (int) row.number("partition"),
                        row.text("topic_id"),
                        row.number("next_offset"),
                        row.optionalNumber("last_offset"),
                        row.optionalText("last_event_id")),
                queue.id());
    }

    static void save(Sql sql, List<HandlerPosition> places) {
        COLUMNS.replace(sql, places, "handler, partition");
    }

    HandlerPosition after(LogReader.Slice slice, String topic) {
        long offset = slice.next().getOrDefault(new TopicPartition(topic, partition), next);
        return slice.records().stream()
                .filter(record -> record.partition() == partition)
                .reduce((earlier, later) -> later)
                .map(last -> new HandlerPosition(
                        handler,
                        partition,
                        topicId,
                        offset,
                        last.offset(),
                        Envelope.of(last).eventId()))
                .orElseGet(() -> new HandlerPosition(handler, partition, topicId, offset, lastOffset, lastEventId));
    }
}
