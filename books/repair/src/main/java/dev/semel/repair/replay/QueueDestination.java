package dev.semel.repair.replay;

import dev.semel.database.Database;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.booking.BookingResult;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Hands one copy of each event to a queue in the database, in the transaction that saves the checkpoint. */
record QueueDestination(ReplayRequest request, String topic, Database database, RunningJob job, ReplayJob.Queue queue)
        implements ReplayDestination {

    @Override
    public ReplayJob.Progress take(List<ConsumerRecord<byte[], byte[]>> records, ReplayJob.Progress progress) {
        return database.transaction(sql -> {
            List<ConsumerRecord<byte[], byte[]>> firsts =
                    ReplayDeduplicator.among(sql, job, records, request.from() == ReplayRequest.Origin.CHANGES);
            Supplier<Integer> adding = () -> queue.add(sql, topic, firsts, request.handler());
            int taken = request.dryRun() ? sql.rehearse(adding) : adding.get();
            ReplayJob.Progress next = progress.with(progress.effects().plus(taken, BookingResult.NOTHING));
            job.save(sql, next);
            return next;
        });
    }

    @Override
    public ReplayJob.Result finish(ReplayJob.Progress progress) {
        return progress.result(request.dryRun(), 0);
    }
}
