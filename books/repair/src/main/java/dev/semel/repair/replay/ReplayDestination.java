package dev.semel.repair.replay;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Where a replay's records go. */
interface ReplayDestination extends AutoCloseable {
    /** Takes a slice, and saves the job's checkpoint so that after a crash nothing is taken twice or left out. */
    ReplayJob.Progress take(List<ConsumerRecord<byte[], byte[]>> records, ReplayJob.Progress progress);

    /** Where to go on from, given the last checkpoint. */
    default ReplayJob.Progress resume(ReplayJob.Progress saved) {
        return saved;
    }

    ReplayJob.Result finish(ReplayJob.Progress progress);

    @Override
    default void close() {}
}
