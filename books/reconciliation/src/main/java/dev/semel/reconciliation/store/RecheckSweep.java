package dev.semel.reconciliation.store;

import dev.semel.common.Activity;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.reconciliation.report.SourceReports;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.mapper.Nested;

/**
 * Keeps the cases true between imports, a bounded step at a time: it compares again what was booked since, what has
 * come to the end of its grace, and the open cases in turn. Any number of instances may run it.
 */
public record RecheckSweep(Books books, SourceReports reports) implements Runnable {
    public static final Duration PERIOD = Duration.ofSeconds(3);
    /** A journal entry gets its booking time before it commits, so the newest ones are left until this has passed. */
    private static final Duration COMMIT_LAG = Duration.ofMinutes(1);

    private static final int ENTRIES_AT_ONCE = 20_000;
    private static final int CASES_AT_ONCE = 500;
    private static final int BATCHES_AT_ONCE = 10;

    private record Place(Instant bookedThrough, Instant occurredThrough, String lastFinding) {}

    /** An account is swept from its first import on, which has itself looked at all that came before. */
    public static void begin(Sql sql, AccountChecker checker, Instant now) {
        sql.update(
                "INSERT INTO settlement_sweeps (account, booked_through, occurred_through) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                checker.account(),
                now.minus(COMMIT_LAG),
                checker.overdueThrough());
    }

    @Override
    public void run() {
        for (String account :
                books.transaction(sql -> sql.list("SELECT account FROM settlement_sweeps", String.class))) {
            AccountChecker checker = new AccountChecker(books, account, reports.grace(account));
            books.run(sql -> {
                if (checker.tryLock(sql)) {
                    advance(sql, checker);
                }
            });
            boolean more = true;
            for (int batch = 0; more && batch < BATCHES_AT_ONCE; batch++) {
                more = books.transaction(sql -> checker.tryLock(sql)
                        && !checker.checkQueued(sql, 0, true).emptied());
            }
            if (more) {
                Activity.OF_PROCESS.note();
            }
        }
        books.run(sql -> RunResults.purge(sql, books.now()));
    }

    private void advance(Sql sql, AccountChecker checker) {
        String account = checker.account();
        sql.update("SET LOCAL enable_seqscan = off");
        Place place = sql.one(
                "SELECT booked_through, occurred_through, last_finding FROM settlement_sweeps WHERE account = ?",
                Place.class,
                account);
        Instant booked = enqueue(
                sql, account, "booked_at", place.bookedThrough(), books.now().minus(COMMIT_LAG));
        Instant occurred = enqueue(sql, account, "occurred_at", place.occurredThrough(), checker.overdueThrough());
        sql.update(
                "UPDATE settlement_sweeps SET booked_through = ?, occurred_through = ?, last_finding = ? WHERE account = ?",
                booked,
                occurred,
                checkOpenCases(sql, checker, place.lastFinding()),
                account);
    }

    /** Queues the payments with entries in the next stretch of time, unless they are newer than every report. Answers with its end. */
    private static Instant enqueue(Sql sql, String account, String time, Instant after, Instant until) {
        Instant through = sql.first(
                        "SELECT %1$s FROM journal WHERE %1$s > ? AND %1$s <= ? ORDER BY %1$s OFFSET ? LIMIT 1"
                                .formatted(time),
                        Instant.class,
                        after,
                        until,
                        ENTRIES_AT_ONCE)
                .orElse(until);
        if (through.isBefore(until)) {
            Activity.OF_PROCESS.note();
        }
        sql.update("""
                INSERT INTO settlement_queue (account, payment_id)
                SELECT ?, payment_id FROM (SELECT DISTINCT payment_id FROM journal WHERE %1$s > ? AND %1$s <= ? AND account = ?) moved
                WHERE (SELECT min(occurred_at) FROM (SELECT occurred_at FROM journal WHERE payment_id = moved.payment_id OFFSET 0) own)
                      <= (SELECT max(last_at) + interval '1 day' FROM settlement_periods WHERE account = ?)
                """.formatted(time), account, after, through, account, account);
        return through;
    }

    /** Not every change makes a journal entry: a new alias or a failed pending refund makes none. Answers with where to go on. */
    private static String checkOpenCases(Sql sql, AccountChecker checker, String after) {
        record Finding(@Nested ComparisonScope.Item item, boolean isOpen) {}
        List<Finding> seen = sql.list("""
                SELECT id, NULL AS name, line_id, payment_id, (SELECT state = 'OPEN' FROM cases c WHERE c.id = f.id) AS is_open
                FROM settlement_findings f
                WHERE id > ? AND account = ? ORDER BY id LIMIT ?
                """, Finding.class, after, checker.account(), CASES_AT_ONCE);
        if (seen.stream().anyMatch(Finding::isOpen)) {
            checker.check(
                    sql,
                    ComparisonScope.of(seen.stream().filter(Finding::isOpen).map(Finding::item)),
                    true);
        }
        return seen.size() < CASES_AT_ONCE
                ? ""
                : seen.get(CASES_AT_ONCE - 1).item().id();
    }
}
