package dev.semel.repair;

import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.ledger.position.Position;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.LogReader;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Slows a job down while the live ledger is behind. It never stops one, because the job may be what mends the ledger. */
public final class JobThrottle {
    private static final long TOLERATED_LAG = 2_000;
    private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

    private final Database database;
    private final LogReader reader;
    private final String clean;
    private long checkedAt = System.nanoTime();
    private Map<TopicPartition, Long> before = Map.of();

    public JobThrottle(Database database, LogReader reader, Topics topics) {
        this.database = database;
        this.reader = reader;
        this.clean = topics.clean();
    }

    public void pauseIfLedgerIsBehind() {
        if (System.nanoTime() - checkedAt < CHECK_EVERY.toNanos()) {
            return;
        }
        Map<TopicPartition, Long> positions = database.transaction(Position::nextOffsets);
        Map<TopicPartition, Long> ends = new HashMap<>(reader.ends(reader.partitions(clean)));
        ends.keySet().retainAll(positions.keySet());
        long lag = AdminCalls.lag(ends, positions);
        if (lag > TOLERATED_LAG && !positions.equals(before)) {
            Threads.sleep(CHECK_EVERY.multipliedBy(2));
        }
        before = positions;
        checkedAt = System.nanoTime();
    }
}
