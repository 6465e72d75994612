package dev.semel.dedup;

import java.time.Duration;
import org.apache.kafka.common.TopicPartition;

/** Notices a Streams client that makes no progress. The client itself would wait for ever and log nothing. */
final class StallDetector implements org.apache.kafka.streams.processor.StateRestoreListener {
    private final Duration limit;
    private volatile long movedAt = System.nanoTime();

    StallDetector(Duration limit) {
        this.limit = limit;
    }

    void moved() {
        movedAt = System.nanoTime();
    }

    boolean isPastLimit() {
        return System.nanoTime() - movedAt > limit.toNanos();
    }

    @Override
    public void onRestoreStart(TopicPartition partition, String store, long from, long until) {
        moved();
    }

    @Override
    public void onBatchRestored(TopicPartition partition, String store, long until, long restored) {
        moved();
    }

    @Override
    public void onRestoreEnd(TopicPartition partition, String store, long restored) {
        moved();
    }
}
