package dev.semel.ledger.position;

import dev.semel.database.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * How far the ledger has read one partition.
 *
 * @param lastIdentity the record at {@code lastOffset}, by which a Kafka restored from a backup is told from this one
 */
public record Position(
        String topic,
        int partition,
        String topicId,
        long nextOffset,
        @Nullable Long lastOffset,
        @Nullable String lastIdentity) {

    public static List<Position> all(Sql sql) {
        return sql.list(
                "SELECT topic, partition, topic_id, next_offset, last_offset, last_identity FROM positions ORDER BY topic, partition",
                Position.class);
    }

    /** The offset that the ledger reads next in each partition. */
    public static Map<TopicPartition, Long> nextOffsets(Sql sql) {
        return all(sql).stream().collect(Collectors.toMap(Position::topicPartition, Position::nextOffset));
    }

    public TopicPartition topicPartition() {
        return new TopicPartition(topic, partition);
    }

    public void insertIfMissing(Sql sql) {
        sql.update(
                "INSERT INTO positions (topic, partition, topic_id, next_offset) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                topic,
                partition,
                topicId,
                nextOffset);
    }

    /** False if another consumer has moved it since, so that a zombie cannot commit. */
    public boolean moveTo(Sql sql, Position next) {
        return 1
                == sql.update(
                        """
                UPDATE positions SET topic_id = ?, next_offset = ?, last_offset = ?, last_identity = ?
                WHERE topic = ? AND partition = ? AND topic_id = ? AND next_offset = ?
                """,
                        next.topicId,
                        next.nextOffset,
                        next.lastOffset,
                        next.lastIdentity,
                        topic,
                        partition,
                        topicId,
                        nextOffset);
    }
}
