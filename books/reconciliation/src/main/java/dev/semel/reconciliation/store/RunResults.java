package dev.semel.reconciliation.store;

import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run found, kept so that it can be read a page at a time. */
public final class RunResults {
    public static final Duration KEPT = Duration.ofDays(35);
    private static final int PURGED_AT_ONCE = 20_000;

    /**
     * How the run's lines fared.
     *
     * @param matched the payment, refund and chargeback lines that the ledger agrees with
     * @param beforeStart the lines that are not booked because they are older than their source's start
     * @param resolved the differences whose cases an operator has resolved
     */
    public record Counts(long matched, long beforeStart, long resolved, long discrepancyCount) {
        public boolean showNoDifference() {
            return beforeStart + resolved + discrepancyCount == 0;
        }
    }

    /** An open case. {@code file} and {@code line} are this run's, and null for a movement that no report has. */
    public record Discrepancy(
            CaseKind kind,
            @Nullable String providerId,
            @Nullable Long line,
            @Nullable String file,
            String caseId,
            @Nullable String paymentId,
            String summary,
            String nextStep,
            CaseEvidence.Mismatch evidence) {}

    private record Found(
            long position,
            @Nullable String file,
            @Nullable Long number,
            String id,
            CaseKind kind,
            @Nullable String paymentId,
            String summary,
            CaseEvidence.Mismatch evidence) {
        Discrepancy discrepancy() {
            return new Discrepancy(
                    kind, evidence.providerId(), number, file, id, paymentId, summary, kind.nextStep(), evidence);
        }
    }

    private RunResults() {}

    /** The findings on the run's lines, and on the ledger's movements in its period or at its seams. */
    public static Counts record(Sql sql, String run, String account, ImportedRun imported) {
        sql.update("SET LOCAL enable_seqscan = off");
        sql.update("DELETE FROM reconciliation_results WHERE run = ?", run);
        // Subqueries and not joins: PostgreSQL's statistics predate this run, and would lead a join to scan the tables.
        sql.update(
                """
                INSERT INTO reconciliation_results
                SELECT ?, row_number() OVER (ORDER BY found.row_position, found.occurred_at, found.id), found.row_position, found.blames_line, c.id, coalesce(c.state = 'OPEN', false)
                FROM (SELECT f.id, f.blames_line, f.occurred_at, r.position AS row_position
                      FROM reconciliation_rows r, LATERAL (SELECT * FROM settlement_findings WHERE line_id = r.line_id OFFSET 0) f
                      WHERE r.run = ?
                      UNION ALL
                      SELECT id, false, occurred_at, NULL FROM settlement_findings f
                      WHERE account = ? AND line_id IS NULL
                        AND EXISTS (SELECT FROM unnest(?, ?::timestamptz[], ?::timestamptz[]) AS period (sub_account, first_at, last_at)
                                    WHERE period.sub_account = f.sub_account
                                      AND (f.occurred_at BETWEEN first_at AND last_at
                                           OR (f.found_at >= ? AND f.occurred_at BETWEEN first_at - interval '1 day' AND last_at + interval '1 day')))) found
                LEFT JOIN LATERAL (SELECT id, state FROM cases WHERE id = found.id OFFSET 0) c ON true
                """,
                run,
                run,
                account,
                imported.periods().stream()
                        .map(CoveredPeriods.Period::subAccount)
                        .toList(),
                imported.periods().stream()
                        .map(period -> period.first().toString())
                        .toList(),
                imported.periods().stream()
                        .map(period -> period.last().toString())
                        .toList(),
                imported.at());
        return sql.one("""
                SELECT ? - count(*) FILTER (WHERE blames_line AND (c.kind IS NULL OR c.kind <> 'UNRECOGNISED_LINE')) AS matched,
                       count(*) FILTER (WHERE case_id IS NULL) AS before_start,
                       count(*) FILTER (WHERE case_id IS NOT NULL AND NOT is_open) AS resolved,
                       count(*) FILTER (WHERE is_open) AS discrepancy_count
                FROM reconciliation_results LEFT JOIN LATERAL (SELECT kind FROM cases WHERE id = case_id OFFSET 0) c ON true
                WHERE run = ?
                """, Counts.class, imported.movements(), run);
    }

    public static boolean exist(Sql sql, String run) {
        return sql.exists(
                "SELECT FROM reconciliations JOIN jobs USING (id) WHERE id = ? AND state = 'DONE' AND undone_at IS NULL AND reconciliations.created_at > now() - ? * interval '1 day'",
                run,
                KEPT.toDays());
    }

    /** How many of the cases that the run found open are open still. */
    public static long stillOpen(Sql sql, String run) {
        return sql.number(
                "SELECT count(*) FROM reconciliation_results WHERE run = ? AND is_open AND (SELECT state FROM cases WHERE id = case_id) = 'OPEN'",
                run);
    }

    /** In the order of the files, and then what no file has. */
    public static Page<Discrepancy> discrepancies(Sql sql, String run, long after, int limit) {
        return discrepancies(sql, run, after, limit, true);
    }

    /** The same, without those whose cases have ended since. */
    public static Page<Discrepancy> openDiscrepancies(Sql sql, String run, long after, int limit) {
        return discrepancies(sql, run, after, limit, false);
    }

    private static Page<Discrepancy> discrepancies(Sql sql, String run, long after, int limit, boolean endedToo) {
        sql.update("SET LOCAL enable_seqscan = off");
        List<Found> found = sql.list("""
                SELECT x.position, r.file, r.number, c.*
                FROM (SELECT position, row_position, case_id FROM reconciliation_results WHERE run = ? AND position > ? AND is_open
                      AND (? OR (SELECT state FROM cases WHERE id = case_id) = 'OPEN') ORDER BY position LIMIT ?) x
                CROSS JOIN LATERAL (SELECT id, kind, payment_id, summary, evidence FROM cases WHERE id = x.case_id OFFSET 0) c
                LEFT JOIN LATERAL (SELECT file, number FROM reconciliation_rows WHERE run = ? AND position = x.row_position OFFSET 0) r ON true
                ORDER BY x.position
                """, Found.class, run, after, endedToo, limit, run);
        return new Page<>(
                found.stream().map(Found::discrepancy).toList(),
                found.size() < limit ? null : Long.toString(found.get(limit - 1).position()));
    }

    /** Removes a bounded part of the oldest expired run. Its lines stay. */
    static void purge(Sql sql, Instant now) {
        sql.first(
                        "SELECT id FROM reconciliations WHERE created_at < ? ORDER BY created_at LIMIT 1 FOR UPDATE SKIP LOCKED",
                        String.class,
                        now.minus(KEPT))
                .ifPresent(run -> {
                    long removed = 0;
                    for (String table : List.of("reconciliation_rows", "reconciliation_results")) {
                        removed += sql.update(
                                "DELETE FROM %1$s WHERE run = ? AND position < ? + (SELECT min(position) FROM %1$s WHERE run = ?)"
                                        .formatted(table),
                                run,
                                PURGED_AT_ONCE,
                                run);
                    }
                    removed += sql.update(
                            "DELETE FROM settlement_revisions WHERE run = ? AND id IN (SELECT id FROM settlement_revisions WHERE run = ? LIMIT ?)",
                            run,
                            run,
                            PURGED_AT_ONCE);
                    if (removed == 0) {
                        sql.update("DELETE FROM reconciliations WHERE id = ?", run);
                    }
                });
    }
}
