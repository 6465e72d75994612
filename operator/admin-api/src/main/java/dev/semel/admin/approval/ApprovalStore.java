package dev.semel.admin.approval;

import dev.semel.admin.access.Operator;
import dev.semel.admin.change.Change;
import dev.semel.admin.change.ChangeKind;
import dev.semel.admin.change.Effect;
import dev.semel.common.Json;
import dev.semel.common.RawJson;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.Where;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of requests. Each step is one conditional update, so that it happens once whoever else tries. */
record ApprovalStore(Sql sql) {
    private static final String OPEN = "state IN ('PREPARING', 'PENDING', 'CHECKING')";
    private static final String NOW = "date_trunc('milliseconds', now())";

    /** These two can name a customer, whose ID must not outlive an erasure. */
    private static final String END =
            "state = ?, request = CASE WHEN kind IN ('ERASE', 'REPLAY') THEN NULL ELSE request END";

    private static final String SELECT = """
            SELECT id, kind, state, summary, merchant, request, effect, asked_by, asked_at, expires_at, decided_by, decided_at, note, result, job_id
            FROM approvals
            """;

    record Ended(String id, ApprovalState state, @Nullable String note) {}

    private record Row(
            String id,
            ChangeKind kind,
            ApprovalState state,
            String summary,
            @Nullable String merchant,
            @Nullable RawJson request,
            @Nullable String effect,
            String askedBy,
            Instant askedAt,
            Instant expiresAt,
            @Nullable String decidedBy,
            @Nullable Instant decidedAt,
            @Nullable String note,
            @Nullable RawJson result,
            @Nullable String jobId) {
        Approval approval() {
            return new Approval(
                    id,
                    kind,
                    state,
                    summary,
                    merchant,
                    request,
                    effect == null ? null : Json.read(effect, Effect.class),
                    askedBy,
                    askedAt,
                    expiresAt,
                    decidedBy,
                    decidedAt,
                    note,
                    result,
                    jobId);
        }
    }

    Optional<Approval> find(String id) {
        return sql.first(SELECT + "WHERE id = ?", Row.class, id).map(Row::approval);
    }

    /** Null merchants stand for all. */
    Page<Approval> list(
            @Nullable ApprovalState state, @Nullable List<String> merchants, @Nullable Cursor after, int limit) {
        Where where = new Where()
                .given(state, "state = ?")
                .given(merchants, "merchant = ANY(?)")
                .olderThan(after, "asked_at");
        List<Approval> found = sql.stream(
                        SELECT + where + "ORDER BY asked_at DESC, id DESC LIMIT " + (limit + 1),
                        Row.class,
                        where.arguments())
                .map(Row::approval)
                .toList();
        return Page.of(found, limit, last -> new Cursor(last.askedAt(), last.id()));
    }

    /** The operator's own open request for the same, as after a second click. Their other asking waits until the commit. */
    Optional<String> lockTwin(Operator operator, Change change) {
        sql.exists("SELECT pg_advisory_xact_lock(6191790, hashtext(?))", operator.name());
        return sql.first(
                "SELECT id FROM approvals WHERE " + OPEN + " AND asked_by = ? AND kind = ? AND request = ?",
                String.class,
                operator.name(),
                ChangeKind.of(change),
                Json.text(change));
    }

    void add(String id, Operator operator, Change change, @Nullable String merchant, Duration lifetime, String worker) {
        sql.update(
                """
                INSERT INTO approvals (id, kind, summary, merchant, request, state, asked_by, subject, asked_at, expires_at, worker)
                VALUES (?, ?, ?, ?, ?, 'PREPARING', ?, ?, %1$s, %1$s + ? * interval '1 millisecond', ?)
                """.formatted(NOW),
                id,
                ChangeKind.of(change),
                change.summary(),
                merchant,
                Json.text(change),
                operator.name(),
                operator.subject(),
                lifetime.toMillis(),
                worker);
    }

    boolean isAskedBy(String id, Operator operator) {
        return sql.exists(
                "SELECT FROM approvals WHERE id = ? AND (lower(asked_by) = lower(?) OR subject = ?)",
                id,
                operator.name(),
                operator.subject());
    }

    boolean wasAskedByToken(String id) {
        return sql.exists("SELECT FROM approvals WHERE id = ? AND subject IS NULL", id);
    }

    void show(String id, Effect effect) {
        sql.update(
                "UPDATE approvals SET state = 'PENDING', effect = ? WHERE id = ? AND state = 'PREPARING'",
                Json.text(effect),
                id);
    }

    boolean agree(String id, String approver, String worker) {
        return sql.update(
                        "UPDATE approvals SET state = 'CHECKING', decided_by = ?, decided_at = " + NOW
                                + ", worker = ? WHERE id = ? AND state = 'PENDING' AND expires_at > now()",
                        approver,
                        worker,
                        id)
                > 0;
    }

    boolean reject(String id, String operator, @Nullable String reason) {
        return sql.update(
                        "UPDATE approvals SET " + END + ", decided_by = ?, decided_at = " + NOW
                                + ", note = ? WHERE id = ? AND state IN ('PREPARING', 'PENDING')",
                        ApprovalState.REJECTED,
                        operator,
                        reason,
                        id)
                > 0;
    }

    boolean complete(String id, @Nullable Object result, @Nullable String job) {
        // The API describes a result as an object.
        Object described = result instanceof String || result instanceof List ? Map.of("data", result) : result;
        return sql.update(
                        "UPDATE approvals SET " + END + ", result = ?, job_id = ? WHERE id = ? AND state = 'CHECKING'",
                        ApprovalState.APPROVED,
                        described == null ? null : Json.text(described),
                        job,
                        id)
                > 0;
    }

    /** Ends the requests that have expired, and those whose job has ended without moving them on. */
    List<Ended> endOverdue() {
        String update = "UPDATE approvals a SET " + END + ", note = %s WHERE id IN (SELECT id FROM approvals a WHERE "
                + OPEN + " AND %s FOR UPDATE SKIP LOCKED) RETURNING id, state, note";
        return Stream.concat(
                        sql.stream(
                                update.formatted("NULL", "state <> 'CHECKING' AND expires_at <= now()"),
                                Ended.class,
                                ApprovalState.EXPIRED),
                        sql.stream(
                                update.formatted(
                                        "coalesce((SELECT error FROM jobs WHERE id = a.worker), 'Its job was cancelled, so nothing was done')",
                                        "state <> 'PENDING' AND NOT EXISTS (SELECT FROM jobs WHERE id = a.worker AND state IN ('RUNNING', 'DONE'))"),
                                Ended.class,
                                ApprovalState.REFUSED))
                .toList();
    }
}
