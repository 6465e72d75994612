package dev.semel.database.jobs;

import dev.semel.common.Json;
import dev.semel.database.Row;
import dev.semel.database.Sql;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A job in the hands of one runner. */
public final class RunningJob {
    /** The job was cancelled, passed to another runner, or its runner is stopping. */
    static final class Ended extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final String HELD = " WHERE id = ? AND attempt = ? AND state = 'RUNNING'";

    private final Job<?, ?> job;
    private final long attempt;
    private final @Nullable String checkpoint;
    private volatile long done;
    private volatile long total;
    private volatile boolean ended;

    private RunningJob(Row row) {
        job = Job.read(row);
        attempt = row.number("attempt");
        checkpoint = row.optionalText("checkpoint");
        done = job.done();
        total = job.total();
    }

    static Optional<RunningJob> take(Sql sql, Collection<String> kinds) {
        return sql.first("""
                UPDATE jobs SET attempt = attempt + 1, lease_until = now() + interval '10 seconds', error = NULL
                WHERE id = (SELECT id FROM jobs WHERE state = 'RUNNING' AND lease_until < now() AND kind = ANY(?)
                            ORDER BY created_at LIMIT 1 FOR UPDATE SKIP LOCKED)
                RETURNING attempt, checkpoint,\s""" + Job.FIELDS, RunningJob::new, kinds);
    }

    public Job<?, ?> job() {
        return job;
    }

    public <T> T request(Class<T> type) {
        return Json.read(Json.bytes(job.request()), type);
    }

    /** What an earlier runner last saved. */
    public <T> Optional<T> checkpoint(Class<T> type) {
        return Optional.ofNullable(checkpoint).map(saved -> Json.read(saved, type));
    }

    /** Cheap, and to be called often: it is also where a cancelled job stops. */
    public void progress(long done, long total) {
        this.done = done;
        this.total = total;
        if (ended) {
            throw new Ended();
        }
    }

    /** Saves with the caller's own writes, and keeps them from committing if the job is no longer this runner's. */
    public void save(Sql sql, Object state) {
        if (sql.update("UPDATE jobs SET checkpoint = ?" + HELD, Json.text(state), job.id(), attempt) == 0) {
            throw new Ended();
        }
    }

    /** Like {@link #save}, for transactions that run side by side: each changes what the other has committed. */
    public <T> T amend(Sql sql, Class<T> type, UnaryOperator<T> change) {
        T state = change.apply(sql.first(
                        "SELECT checkpoint FROM jobs" + HELD + " FOR UPDATE",
                        row -> Json.read(row.text("checkpoint"), type),
                        job.id(),
                        attempt)
                .orElseThrow(Ended::new));
        save(sql, state);
        return state;
    }

    void renew(Sql sql) {
        // A row that the job's own transaction has locked cannot be taken either, and must not hold up other leases.
        sql.update(
                "UPDATE jobs SET lease_until = now() + interval '10 seconds', done = ?, total = ?, updated_at = now()"
                        + " WHERE id = (SELECT id FROM jobs" + HELD + " FOR UPDATE SKIP LOCKED)",
                done,
                total,
                job.id(),
                attempt);
        if (!sql.exists("SELECT FROM jobs" + HELD, job.id(), attempt)) {
            end();
        }
    }

    void end() {
        ended = true;
    }

    void release(Sql sql, Duration pause, @Nullable String why) {
        sql.update(
                "UPDATE jobs SET attempt = attempt + 1, lease_until = now() + ? * interval '1 second', error = ?"
                        + HELD,
                pause.toSeconds(),
                why,
                job.id(),
                attempt);
    }

    void finish(Sql sql, Job.State state, @Nullable Object result, @Nullable String error) {
        sql.update(
                "UPDATE jobs SET state = ?, result = ?, error = ?, done = ?, total = ?, checkpoint = NULL, updated_at = now()"
                        + HELD,
                state,
                result == null ? null : Json.text(result),
                error,
                state == Job.State.DONE ? Math.max(done, total) : done,
                total,
                job.id(),
                attempt);
    }
}
