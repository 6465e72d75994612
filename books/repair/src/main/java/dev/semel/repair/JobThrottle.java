package dev.semel.repair;

import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.ledger.position.Position;
import dev.semel.topics.LogReader;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Slows a job down while the live ledger is behind. It never stops one, because the job may be what mends the ledger. */
public final class JobThrottle {
    private static final long TOLERATED_LAG = 2_000;
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    private final Database database;
    private final LogReader reader;
    private final String clean;
    private long lookedAt = System.nanoTime();
    private List<Position> before = List.of();

    public JobThrottle(Database database, LogReader reader, Topics topics) {
        this.database = database;
        this.reader = reader;
        this.clean = topics.clean();
    }

    public void pauseIfLedgerIsBehind() {
        if (System.nanoTime() - lookedAt < LOOK_EVERY.toNanos()) {
            return;
        }
        List<Position> positions = database.transaction(Position::all);
        Map<TopicPartition, Long> ends = reader.ends(reader.partitions(clean));
        long lag = positions.stream()
                .mapToLong(position -> Math.max(
                        0,
                        ends.getOrDefault(new TopicPartition(position.topic(), position.partition()), 0L)
                                - position.nextOffset()))
                .sum();
        if (lag > TOLERATED_LAG && !positions.equals(before)) {
            Threads.sleep(LOOK_EVERY.multipliedBy(2));
        }
        before = positions;
        lookedAt = System.nanoTime();
    }
}
