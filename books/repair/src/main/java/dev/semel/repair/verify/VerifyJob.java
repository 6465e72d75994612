package dev.semel.repair.verify;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.database.audit.AuditChain;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.ledger.position.Position;
import dev.semel.ledger.query.PaymentRow;
import dev.semel.ledger.verify.BookCheck;
import dev.semel.ledger.verify.Flaw;
import dev.semel.reconciliation.balance.LineCheck;
import dev.semel.repair.JobThrottle;
import dev.semel.repair.KafkaFailures;
import dev.semel.repair.OffsetRange;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The job that checks the books: payments against facts, the journal against payments, the ledger against the raw topic, and the audit log against its chain. */
public record VerifyJob(Cluster cluster, Database database) implements JobHandler {
    public static final JobKind<Request, Result> KIND = new JobKind<>("verify", Request.class, Result.class);

    private static final int LISTED = 1_000;

    /** How long a stage may stand still before what it has not reached counts as missing. */
    private static final Duration STALL = Duration.ofSeconds(20);

    public record Request() {}

    public record Result(boolean ok, long payments, long deliveries, long problemCount, List<Flaw> problems) {
        Result plus(long morePayments, long moreDeliveries, List<Flaw> flaws) {
            return new Result(
                    ok && flaws.isEmpty(),
                    payments + morePayments,
                    deliveries + moreDeliveries,
                    problemCount + flaws.size(),
                    Stream.concat(problems.stream(), flaws.stream())
                            .limit(LISTED)
                            .toList());
        }
    }

    /** {@code after} is the last payment checked, and null once all are. */
    private record Progress(
            OffsetRange raw, long estimate, @Nullable String after, Result result) {}

    @Override
    public Result run(RunningJob job) {
        try (LogReader reader = new LogReader(cluster)) {
            JobThrottle throttle = new JobThrottle(database, reader, cluster.topics());
            Progress progress = job.checkpoint(Progress.class).orElseGet(() -> plan(reader, job));
            for (String after = progress.after(); after != null; after = progress.after()) {
                String from = after;
                BookCheck.Checked checked = database.snapshot(sql -> BookCheck.payments(sql, from));
                progress = save(
                        job,
                        new Progress(
                                progress.raw(),
                                progress.estimate(),
                                checked.last(),
                                progress.result().plus(checked.payments(), 0, checked.flaws())));
                throttle.pauseIfLedgerIsBehind();
            }
            AtomicReference<Result> result = new AtomicReference<>(progress.result());
            progress.raw().read(reader, (records, rest) -> {
                List<Evidence> deliveries = records.stream()
                        .map(record -> EventReader.unread(record, Envelope.of(record), Cause.REPLAY))
                        .toList();
                Result soFar = requireNonNull(result.get())
                        .plus(0, deliveries.size(), database.snapshot(sql -> BookCheck.deliveries(sql, deliveries)));
                result.set(save(job, new Progress(rest, 0, null, soFar)).result());
                throttle.pauseIfLedgerIsBehind();
            });
            new LineCheck(database, STALL).run(flaws -> {
                result.updateAndGet(soFar -> soFar.plus(0, 0, flaws));
                job.progress(1, 1);
            });
            List<Flaw> tampering = AuditChain.check(database, null, () -> job.progress(1, 1)).breaks().stream()
                    .map(found -> new Flaw("audit_log_broken", found.subject(), found.detail()))
                    .toList();
            return requireNonNull(result.get())
                    .plus(0, 0, database.snapshot(BookCheck::balances))
                    .plus(0, 0, tampering);
        } catch (KafkaException e) {
            throw KafkaFailures.of(e);
        }
    }

    private Progress save(RunningJob job, Progress progress) {
        database.run(sql -> job.save(sql, progress));
        long payments = progress.result().payments();
        job.progress(
                payments + progress.raw().done(),
                Math.max(payments, progress.estimate()) + progress.raw().size());
        return progress;
    }

    /** Notes the end of the raw topic and waits for the pipeline to reach it, so that no event in transit is reported missing. */
    private Progress plan(LogReader reader, RunningJob job) {
        Topics topics = cluster.topics();
        List<TopicPartition> raw = reader.partitions(topics.raw());
        Map<TopicPartition, Long> ends = reader.ends(raw);
        List<Flaw> flaws = new ArrayList<>();
        try (Admin admin = cluster.admin()) {
            await("dedup", ends, job, flaws, () -> AdminCalls.committedOffsets(admin, topics.dedupGroup()));
            // Uncommitted ends, because Kafka may not yet have marked the stream's last transaction on these topics.
            List<TopicPartition> outputs = Stream.of(topics.clean(), topics.repeats())
                    .flatMap(topic -> reader.partitions(topic).stream())
                    .toList();
            var written =
                    AdminCalls.endOffsets(admin, outputs, IsolationLevel.READ_UNCOMMITTED, Duration.ofSeconds(30));
            await("ledger", written, job, flaws, () -> database.transaction(Position::nextOffsets));
        }
        long estimate = database.transaction(PaymentRow::estimateCount);
        return new Progress(
                OffsetRange.between(reader.beginnings(raw), ends),
                estimate,
                "",
                new Result(true, 0, 0, 0, List.of()).plus(0, 0, flaws));
    }

    private static void await(
            String stage,
            Map<TopicPartition, Long> ends,
            RunningJob job,
            List<Flaw> flaws,
            Supplier<Map<TopicPartition, Long>> positions) {
        long least = Long.MAX_VALUE;
        for (long movedAt = System.nanoTime();
                System.nanoTime() - movedAt < STALL.toNanos();
                Threads.sleep(Duration.ofMillis(100))) {
            job.progress(0, 0);
            long lag = AdminCalls.lag(ends, positions.get());
            if (lag == 0) {
                return;
            }
            if (lag < least) {
                least = lag;
                movedAt = System.nanoTime();
            }
        }
        flaws.add(new Flaw(
                "stage_stalled", stage, "It is %d offsets behind and not moving; see semel status".formatted(least)));
    }
}
