package dev.semel.dedup;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Deletes expired event IDs, a part of the store at a time, so that no transaction runs long. */
final class ExpiryPurge {
    static final Duration TICK = Duration.ofSeconds(1);

    private static final int SLICE = 5_000;
    private static final Duration LONGEST_REST = Duration.ofHours(1);
    private static final Duration IDLE = Duration.ofMinutes(1);

    private final KeyValueStore<Bytes, byte[]> seen;
    private final long retention;
    private @Nullable Bytes resumeAt;
    private long nextPassAt;
    private long lastReceivedAt;
    private long lastProcessedAt;

    ExpiryPurge(KeyValueStore<Bytes, byte[]> seen, Duration retention, long now) {
        this.seen = seen;
        this.retention = retention.toMillis();
        this.lastProcessedAt = now;
        this.nextPassAt = now + Math.min(this.retention, IDLE.toMillis());
    }

    void processed(long receivedAt, long now) {
        lastReceivedAt = receivedAt;
        lastProcessedAt = now;
    }

    /** Answers with the time until it has more to do. */
    Duration tick(long now) {
        if (now >= nextPassAt) {
            purgeSlice(now);
        }
        return Duration.ofMillis(Math.max(TICK.toMillis(), nextPassAt - now));
    }

    private void purgeSlice(long now) {
        // While a backlog drains, expiry goes by its events' times and not the clock, or their duplicates would get
        // through.
        boolean idle = now - lastProcessedAt >= Math.min(retention, IDLE.toMillis());
        long horizon = (idle ? now : Math.min(now, lastReceivedAt)) - retention;
        List<Bytes> expired = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> entries = seen.range(resumeAt, null)) {
            for (int read = 0; read < SLICE && entries.hasNext(); read++) {
                KeyValue<Bytes, byte[]> entry = entries.next();
                if (SeenEvent.of(entry.value).receivedAtMillis() < horizon) {
                    expired.add(entry.key);
                }
            }
            resumeAt = entries.hasNext() ? entries.next().key : null;
        }
        expired.forEach(seen::delete);
        if (resumeAt == null) {
            nextPassAt = now + Math.min(retention / 10, LONGEST_REST.toMillis());
        }
    }
}
