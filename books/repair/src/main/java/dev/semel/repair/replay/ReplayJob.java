package dev.semel.repair.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.common.OperatorException;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.providers.source.Sources;
import dev.semel.repair.JobThrottle;
import dev.semel.repair.KafkaFailures;
import dev.semel.repair.OffsetRange;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import dev.semel.topics.Topics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The job that reads a range of a topic again. */
public record ReplayJob(Cluster cluster, Books books, Sources sources, Queue handler) implements JobHandler {
    public static final JobKind<ReplayRequest, Result> KIND =
            new JobKind<>("replay", ReplayRequest.class, Result.class);

    /** The handler's queue. It returns the number of records that it took. */
    public interface Queue {
        int add(Sql sql, String topic, List<ConsumerRecord<byte[], byte[]>> records, @Nullable String only);
    }

    /** The checkpoint. {@code begun} is false until the deliveries from before the range have been dealt with. */
    record Progress(OffsetRange span, List<ReplayGap> gaps, ReplayEffects effects, boolean begun, long alreadyThere) {
        Progress at(OffsetRange rest) {
            return new Progress(rest, gaps, effects, true, alreadyThere);
        }

        Progress with(ReplayEffects soFar) {
            return new Progress(span, gaps, soFar, begun, alreadyThere);
        }

        Progress passingOver(long more) {
            return new Progress(span, gaps, effects, begun, alreadyThere + more);
        }

        Result result(boolean dryRun, long changed) {
            return new Result(dryRun, changed, effects, gaps, alreadyThere);
        }
    }

    /** {@code changed} counts payments, and {@code alreadyThere} the records that the target topic had, which were not sent. */
    public record Result(
            boolean dryRun,
            long changed,
            @JsonUnwrapped ReplayEffects effects,
            List<ReplayGap> gaps,
            long alreadyThere) {}

    /** The replay that a dry run previewed. */
    public static ReplayRequest previewedBy(Job<ReplayRequest, ?> preview) {
        if (preview.state() != Job.State.DONE || !preview.request().dryRun()) {
            throw new OperatorException("Only a finished preview can be confirmed");
        }
        return preview.request().confirming(preview.id(), preview.createdAt());
    }

    /** Submits the replay that a dry run previewed. Confirming it again returns the same job. */
    public static Job<?, ?> confirm(Sql sql, Job<ReplayRequest, ?> preview, String operator) {
        ReplayRequest request = previewedBy(preview);
        // The lock makes a second confirmation wait until it can see the first.
        sql.exists("SELECT FROM jobs WHERE id = ? FOR UPDATE", preview.id());
        Optional<Job<?, ?>> earlier = sql.first(
                        "SELECT id FROM jobs WHERE kind = ? AND created_at >= ? AND strpos(request, ?) > 0 AND request::json ->> 'preview' = ?",
                        String.class,
                        preview.kind(),
                        preview.createdAt(),
                        preview.id(),
                        preview.id())
                .flatMap(id -> Jobs.find(sql, id));
        return earlier.orElseGet(() -> Jobs.submit(sql, KIND, operator, request));
    }

    @Override
    public Result run(RunningJob job) {
        return run(job, job.request(ReplayRequest.class));
    }

    public Result run(RunningJob job, ReplayRequest request) {
        ReplaySelection selection = new ReplaySelection(request, books, sources);
        Topics topics = cluster.topics();
        try (LogReader reader = new LogReader(cluster);
                ReplayDestination destination = destination(request, job)) {
            Progress start = job.checkpoint(Progress.class).orElseGet(() -> {
                Progress planned = new Progress(
                        selection.span(reader, topics), selection.gaps(reader, topics), ReplayEffects.NONE, false, 0);
                books.run(sql -> job.save(sql, planned));
                return planned;
            });
            AtomicReference<Progress> progress = new AtomicReference<>(destination.resume(start));
            Progress resumed = requireNonNull(progress.get());
            if (request.from() == ReplayRequest.Origin.RAW && request.toTopic() == null && !resumed.begun()) {
                FirstDeliveryFinder.each(
                        resumed.span(),
                        selection,
                        reader,
                        books.database(),
                        job,
                        records -> progress.set(destination.take(records, requireNonNull(progress.get()))));
            }
            JobThrottle throttle = new JobThrottle(books.database(), reader, topics);
            resumed.span().read(reader, (records, rest) -> {
                progress.set(destination.take(
                        records.stream().filter(selection).toList(),
                        requireNonNull(progress.get()).at(rest)));
                job.progress(rest.done(), rest.size());
                throttle.pauseIfLedgerIsBehind();
            });
            return destination.finish(requireNonNull(progress.get()));
        } catch (KafkaException e) {
            throw KafkaFailures.of(e);
        }
    }

    private ReplayDestination destination(ReplayRequest request, RunningJob job) {
        if (request.toHandler()) {
            return new QueueDestination(request, request.topic(cluster.topics()), books.database(), job, handler);
        }
        if (request.toTopic() != null) {
            return request.dryRun()
                    ? new TopicPreview(request, cluster, books.database(), job)
                    : new TopicDestination(request, cluster, books.database(), job);
        }
        return request.dryRun()
                ? new ReplayPreview(books, new EventReader(sources), job)
                : new LedgerDestination(books, new EventReader(sources), job, request.from());
    }
}
