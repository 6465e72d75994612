package dev.semel.database.jobs;

import dev.semel.common.Activity;
import dev.semel.common.Json;
import dev.semel.core.Ids;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.Where;
import dev.semel.database.audit.Audit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Submits, finds and cancels jobs. A {@link JobRunner} does them. */
public final class Jobs {
    /** The operator of work that nobody asked for by hand. */
    public static final String ITSELF = "semel";

    private static final String SELECT = "SELECT " + Job.FIELDS + " FROM jobs ";

    private Jobs() {}

    /** Submits an operator's job, and writes it to the audit log. */
    public static <Q, R> Job<Q, R> submit(Sql sql, JobKind<Q, R> kind, String operator, Q request) {
        String id = Ids.derive("job", UUID.randomUUID().toString());
        insert(sql, id, kind.name(), operator, request);
        Audit.record(sql, operator, kind.name(), Map.of("job", id, "request", request));
        return find(sql, id).orElseThrow().as(kind);
    }

    /** Submits a job unless one of that kind was ever submitted for that occasion. Returns its ID either way. */
    public static <Q> String submitOnce(Sql sql, JobKind<Q, ?> kind, String occasion, Q request) {
        String id = Ids.derive("job", kind.name(), occasion);
        insert(sql, id, kind.name(), ITSELF, request);
        return id;
    }

    /** Submits an operator's job unless one was ever submitted for that occasion, and returns it either way. */
    public static <Q> Job<?, ?> submitOnceFor(
            Sql sql, JobKind<Q, ?> kind, String operator, String occasion, Q request) {
        String id = Ids.derive("job", kind.name(), occasion);
        if (insert(sql, id, kind.name(), operator, request)) {
            Audit.record(sql, operator, kind.name(), Map.of("job", id, "request", request));
        }
        return find(sql, id).orElseThrow();
    }

    private static boolean insert(Sql sql, String id, String kind, String operator, Object request) {
        boolean isNew = sql.update("""
                INSERT INTO jobs (id, kind, operator, request, created_at, updated_at)
                VALUES (?, ?, ?, ?, date_trunc('milliseconds', now()), now()) ON CONFLICT DO NOTHING
                """, id, kind, operator, Json.text(request)) > 0;
        if (isNew) {
            Activity.OF_PROCESS.note();
        }
        return isNew;
    }

    public static Optional<Job<?, ?>> find(Sql sql, String id) {
        return sql.first(SELECT + "WHERE id = ?", Job.STORED, id);
    }

    /** The latest job of a kind that Semel submitted by itself for a source. */
    public static <Q, R> Optional<Job<Q, R>> lastOwn(Sql sql, JobKind<Q, R> kind, String source) {
        return sql.first(
                        SELECT
                                + "WHERE kind = ? AND operator = ? AND request::json ->> 'source' = ? ORDER BY created_at DESC LIMIT 1",
                        Job.STORED,
                        kind.name(),
                        ITSELF,
                        source)
                .map(job -> job.as(kind));
    }

    /** The latest job of a kind, whoever submitted it. One that still runs comes first. */
    public static <Q, R> Optional<Job<Q, R>> last(Sql sql, JobKind<Q, R> kind) {
        return sql.first(
                        SELECT + "WHERE kind = ? ORDER BY state = 'RUNNING' DESC, created_at DESC LIMIT 1",
                        Job.STORED,
                        kind.name())
                .map(job -> job.as(kind));
    }

    /** The latest job of a kind that was done or failed, for a source if one is given. Dry runs and an operator's bad input do not count. */
    public static <Q, R> Optional<Job<Q, R>> lastEnded(Sql sql, JobKind<Q, R> kind, @Nullable String source) {
        return sql.first(SELECT + """
                WHERE kind = ? AND (state IN ('DONE', 'FAILED') OR (state = 'REFUSED' AND operator = ?))
                  AND CASE WHEN kind = ? THEN request::json ->> 'source' IS NOT DISTINCT FROM ?::text
                                          AND request::json ->> 'dry_run' IS DISTINCT FROM 'true' END
                ORDER BY updated_at DESC LIMIT 1
                """, Job.STORED, kind.name(), ITSELF, kind.name(), source)
                .map(job -> job.as(kind));
    }

    public static Page<Job<?, ?>> list(Sql sql, @Nullable String kind, @Nullable Cursor after, int limit) {
        Where where = new Where().given(kind, "kind = ?").olderThan(after, "created_at");
        List<Job<?, ?>> found = sql.list(
                SELECT + where + "ORDER BY created_at DESC, id DESC LIMIT " + (limit + 1),
                Job.STORED,
                where.arguments());
        return Page.of(found, limit, last -> new Cursor(last.createdAt(), last.id()));
    }

    /** What the job has committed stays, and it commits nothing more. */
    public static Optional<Job<?, ?>> cancel(Sql sql, String id, String operator) {
        if (sql.update("UPDATE jobs SET state = 'CANCELED', updated_at = now() WHERE id = ? AND state = 'RUNNING'", id)
                > 0) {
            Audit.record(sql, operator, "cancel job", Map.of("job", id));
        }
        return find(sql, id);
    }
}
