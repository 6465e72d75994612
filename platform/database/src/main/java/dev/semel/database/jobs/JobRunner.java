package dev.semel.database.jobs;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.BadInputException;
import dev.semel.common.FailureKind;
import dev.semel.common.Health;
import dev.semel.common.OutageException;
import dev.semel.common.RepeatedFailures;
import dev.semel.common.StallTimer;
import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.database.LockWaits;
import dev.semel.database.RejectedDataException;
import dev.semel.database.Sql;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a few jobs at a time. Any number of processes can share the queue. */
public final class JobRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
    private static final int AT_ONCE = 3;
    /** For a job that loses a race even after the database's own retries. */
    private static final int MOST_ATTEMPTS = 3;

    private static final Duration AFTER_OUTAGE = Duration.ofSeconds(3);

    /** One statement of a job may take {@link Database#LONG_WORK}, during which the job cannot report. */
    private static final Duration LONGEST_SILENCE = Database.LONG_WORK.multipliedBy(2);

    private final RepeatedFailures failures = new RepeatedFailures(System::nanoTime);
    private final Database database;
    private final Map<String, JobHandler> kinds;
    private final Set<RunningJob> held = ConcurrentHashMap.newKeySet();
    private final ExecutorService workers = Executors.newFixedThreadPool(AT_ONCE, Threads.named("job"));
    private final BackgroundLoop ticks;
    private final BackgroundLoop cleaning;

    public JobRunner(Database database, Map<String, JobHandler> kinds) {
        this.database = database;
        this.kinds = Map.copyOf(kinds);
        this.ticks = BackgroundLoop.every(Duration.ofMillis(250), "jobs", this::tick);
        this.cleaning =
                BackgroundLoop.every(Duration.ofMinutes(10), "job-cleaning", () -> database.run(JobRunner::clean));
    }

    /** Whether it can take jobs and renew their leases. */
    public Health health() {
        return ticks.lastingTrouble();
    }

    /** Not up while a job keeps failing, waits for a lock, or has long been silent. It may ask the database. */
    public Health progress() {
        Health health = failures.health();
        for (RunningJob running : held) {
            if (running.hasAdvanced()) {
                failures.clear(running.name());
            }
            Duration silence = running.silence();
            if (silence.compareTo(StallTimer.LIMIT) >= 0) {
                Optional<String> lock = database.transaction(LockWaits::holders);
                if (lock.isPresent() || silence.compareTo(LONGEST_SILENCE) >= 0) {
                    health = health.and(Health.stalled(
                            "%s has not moved for %d s".formatted(running.name(), silence.toSeconds()),
                            lock.map(Health::waiting).orElse(Health.UP)));
                }
            }
        }
        return health;
    }

    private void tick() {
        if (!held.isEmpty()) {
            Activity.OF_PROCESS.note();
        }
        held.forEach(running -> database.run(running::renew));
        if (held.size() < AT_ONCE) {
            database.transaction(sql -> RunningJob.take(sql, kinds.keySet())).ifPresent(running -> {
                held.add(running);
                workers.execute(() -> runHeld(running));
            });
        }
    }

    private void runHeld(RunningJob running) {
        try {
            database.run(outcomeOf(running));
            database.run(JobRunner::clean);
        } catch (OutageException e) {
            LOG.debug("Job {} will be taken again when its lease ends", running.id(), e);
        } finally {
            held.remove(running);
        }
    }

    private Consumer<Sql> outcomeOf(RunningJob running) {
        try {
            Object result = requireNonNull(kinds.get(running.job().kind())).run(running);
            failures.clear(running.name());
            return sql -> running.finish(sql, Job.State.DONE, result, null);
        } catch (RunningJob.Ended e) {
            return sql -> running.release(sql, Duration.ZERO, null);
        } catch (BadInputException e) {
            return sql -> running.finish(sql, Job.State.REFUSED, null, e.getMessage());
        } catch (RuntimeException | Error e) {
            return workers.isShutdown() ? sql -> running.release(sql, Duration.ZERO, null) : afterFailure(running, e);
        }
    }

    private Consumer<Sql> afterFailure(RunningJob running, Throwable failure) {
        String cause = Health.after(failure).detail();
        if (running.hasAdvanced() || !FailureKind.of(failure).mayPass()) {
            failures.clear(running.name());
        } else {
            failures.failed(running.name(), Health.after(failure));
        }
        return switch (FailureKind.of(failure)) {
            case OUTAGE -> sql -> running.release(sql, AFTER_OUTAGE, cause);
            case LOST_RACE ->
                running.attempt() < MOST_ATTEMPTS
                        ? sql -> running.release(sql, AFTER_OUTAGE, cause)
                        : fail(running, "It failed again and again: " + cause);
            case NEEDS_OPERATOR -> fail(running, cause);
            case BUG_OR_BAD_DATA -> {
                LOG.error("Job {} failed", running.id(), failure);
                yield fail(
                        running,
                        failure instanceof RejectedDataException
                                ? String.valueOf(failure.getMessage())
                                : "It failed with " + failure.getClass().getSimpleName() + "; the log has the trace");
            }
        };
    }

    private static Consumer<Sql> fail(RunningJob running, String cause) {
        LOG.warn("Job {} ({}) failed: {}", running.id(), running.job().kind(), cause);
        return sql -> running.finish(sql, Job.State.FAILED, null, cause);
    }

    private static void clean(Sql sql) {
        Upload.purge(sql);
        JobKeys.purge(sql);
        sql.update(
                "DELETE FROM jobs WHERE operator = ? AND state <> 'RUNNING' AND created_at < now() - interval '35 days'",
                Jobs.ITSELF);
    }

    @Override
    public void close() {
        cleaning.close();
        ticks.close(Duration.ofSeconds(5));
        held.forEach(RunningJob::end);
        Threads.stop(workers, Duration.ofSeconds(10));
    }
}
