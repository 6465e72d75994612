package dev.semel.reconciliation.closing;

import dev.semel.database.Sql;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.reconciliation.balance.LineBooking;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cases, queues and jobs that can still change a month. */
final class UnfinishedWork {
    /** In these the books are right. Any other kind counts, so a new one cannot be overlooked. */
    private static final List<String> HARMLESS = Stream.of(
                    CaseKind.UNDELIVERED_EVENT,
                    CaseKind.ORDER_PAID_TWICE,
                    CaseKind.DECISION_CONTRADICTED,
                    CaseKind.WITHDRAWN_CHECKOUT_PAID)
            .map(CaseKind::name)
            .toList();

    /** A case counts from the earliest time that is known of its subject. With none, it may be of any month. */
    private static final String CASES = """
            , open_cases AS (
                SELECT id, kind, event_id, payment_id, (CASE WHEN kind IN ('UNREADABLE_EVENT', 'CONFLICTING_EVENT') THEN '{}' ELSE evidence END)::jsonb AS evidence
                FROM cases JOIN own USING (account) WHERE state = 'OPEN' AND kind <> ALL(?))
            SELECT kind, currency, count(*) AS count, sum(abs(amount)) AS amount, (array_agg(id ORDER BY id))[1 : %d] AS examples
            FROM open_cases c CROSS JOIN own,
                 LATERAL (SELECT coalesce(evidence ->> 'report_currency', evidence ->> 'ledger_currency',
                                          CASE WHEN evidence -> 'amount' IS NOT NULL THEN evidence ->> 'currency' END) AS currency) money,
                 LATERAL (SELECT coalesce(evidence ->> 'report_amount', evidence ->> 'amount', '0')::numeric
                                 - CASE WHEN evidence ->> 'ledger_currency' = currency THEN (evidence ->> 'ledger_amount')::numeric ELSE 0 END AS amount) differing
            WHERE coalesce((evidence ->> 'occurred_at')::timestamptz, (evidence ->> 'first_sent_at')::timestamptz,
                           (SELECT occurred_at FROM events e WHERE e.event_id = c.event_id AND e.account = own.account),
                           (SELECT min(occurred_at) FROM events e WHERE e.payment_id = c.payment_id), '-infinity') < ends_at
            GROUP BY 1, 2 ORDER BY 1, 2
            """.formatted(TieItem.MOST_EXAMPLES);

    private record OpenCases(
            CaseKind kind, @Nullable String currency, long count, BigInteger amount, List<String> examples) {}

    private UnfinishedWork() {}

    static List<TieItem> of(TieScope scope) {
        List<TieItem> items = new ArrayList<>();
        for (OpenCases cases : scope.list(CASES, OpenCases.class, HARMLESS)) {
            items.add(new TieItem(
                    TieKind.OPEN_CASES,
                    scope.source(),
                    null,
                    cases.currency,
                    cases.currency == null ? null : cases.amount,
                    cases.count,
                    "Cases of the kind %s are open".formatted(cases.kind),
                    cases.kind.nextStep(),
                    cases.examples));
        }
        Sql sql = scope.sql();
        long lines = LineBooking.unbooked(sql, List.of(scope.account()));
        if (lines > 0 || sql.exists("SELECT FROM unbooked_payouts WHERE account = ? LIMIT 1", scope.account())) {
            TieKind kind = TieKind.LINES_NOT_BOOKED;
            items.add(TieItem.of(kind, scope.source(), Math.max(1, lines), kind.summary()));
        }
        long incomplete = sql.number(
                "SELECT count(*) FROM incomplete_events JOIN events USING (event_id, account) WHERE account = ? AND (occurred_at >= ?) IS NOT true",
                scope.account(),
                scope.period().end());
        if (incomplete > 0) {
            items.add(TieItem.of(
                    TieKind.EVENTS_NOT_BOOKED,
                    scope.source(),
                    incomplete,
                    "Events wait for their amounts to be fetched from the provider"));
        }
        return items;
    }

    /** Scheduled jobs are left out: one is often running, and what it finds is a late event. */
    static List<TieItem> jobs(Sql sql) {
        return sql.stream("""
                        SELECT format('The %s job %s is running, and can change the month', kind, id) FROM jobs
                        WHERE state = 'RUNNING' AND operator <> ? AND kind IN ('reconcile', 'reconcile-undo', 'bank-import', 'import', 'backfill', 'replay', 'mend', 'cases') ORDER BY created_at LIMIT 10
                        """, String.class, Jobs.ITSELF)
                .map(summary -> TieItem.of(TieKind.JOB_RUNNING, null, 1, summary))
                .toList();
    }
}
