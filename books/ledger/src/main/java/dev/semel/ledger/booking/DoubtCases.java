package dev.semel.ledger.booking;

import dev.semel.core.Subject;
import dev.semel.core.Totals;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.query.PaymentRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Turns doubts that have outlasted the grace period into cases, and closes those whose doubt has gone. */
public final class DoubtCases {
    private static final int AT_ONCE = 1_000;

    private DoubtCases() {}

    public static void sweep(Sql sql, Duration grace, Instant now) {
        PreexistingPayments.applyNewStarts(sql, now);
        List<PaymentRow> overdue = PaymentRow.list(sql, PaymentRow.SELECT + """
                p WHERE doubtful_since <= ?
                AND NOT EXISTS (SELECT FROM cases c WHERE c.payment_id = p.id AND c.kind IN ('IMPOSSIBLE_TOTALS', 'UNLINKED_EVENT')
                                AND (c.state = 'OPEN' OR c.opened_at >= p.doubtful_since))
                LIMIT ?
                """, now.minus(grace), AT_ONCE);
        Cases.open(sql, overdue.stream().map(DoubtCases::caseFor).toList(), now);
        List<String> gone = sql.list("""
                SELECT id FROM cases c WHERE state = 'OPEN' AND kind IN ('IMPOSSIBLE_TOTALS', 'UNLINKED_EVENT')
                AND NOT EXISTS (SELECT FROM payments p WHERE p.id = c.payment_id AND p.doubtful_since IS NOT NULL)
                """, String.class);
        Cases.closeByItself(sql, gone, "What was missing has arrived", now);
    }

    private static NewCase caseFor(PaymentRow row) {
        boolean unlinked = row.link() == Subject.Link.MENTIONED;
        CaseKind kind = unlinked ? CaseKind.UNLINKED_EVENT : CaseKind.IMPOSSIBLE_TOTALS;
        String summary = unlinked
                ? "Money is not booked, because no event has said which payment it belongs to"
                : "The payment does not add up: "
                        + String.join("; ", row.payment().doubts());
        Totals totals = row.payment().totals();
        CaseEvidence evidence = new CaseEvidence.PaymentTotals(
                row.providerId(),
                Objects.toString(totals.currency(), null),
                totals.captured(),
                totals.refunded(),
                totals.chargedBack());
        return new NewCase(
                NewCase.id(kind, row.id(), String.valueOf(row.doubtfulSince())),
                kind,
                row.account(),
                null,
                row.id(),
                summary,
                evidence);
    }
}
