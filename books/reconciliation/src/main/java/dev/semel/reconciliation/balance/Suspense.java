package dev.semel.reconciliation.balance;

import dev.semel.common.BadInputException;
import dev.semel.core.LedgerAccount;
import dev.semel.core.Money;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.providers.report.LineKind;
import java.time.Instant;
import java.util.Currency;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The amounts on an account's lines that nothing explains, their cases, and where an operator says that they belong. */
public record Suspense(Sql sql, String account) {
    /** Only a payout, a bank statement or a stated balance moves these. */
    private static final Set<LedgerAccount> NOT_ASSIGNABLE =
            EnumSet.of(LedgerAccount.IN_TRANSIT, LedgerAccount.BANK, LedgerAccount.OPENING);

    /**
     * Where an unexplained amount is now booked.
     *
     * @param amount what it added to the provider's balance, in minor units
     */
    public record Assignment(String caseId, LedgerAccount account, long amount, String currency) {}

    private record Item(String lineId, long amount, Currency currency) {
        String caseId() {
            return NewCase.id(CaseKind.UNEXPLAINED_AMOUNT, lineId, amount + " " + currency);
        }
    }

    private record FaultyLine(
            String id,
            LineKind kind,
            String type,
            String name,
            Instant occurredAt,
            String file,
            long number,
            long amount,
            Currency currency,
            long net) {}

    public static List<LedgerAccount> assignable() {
        return List.copyOf(EnumSet.complementOf(EnumSet.copyOf(NOT_ASSIGNABLE)));
    }

    /**
     * Moves the unexplained amount of a case's line to an account, and resolves the case. {@code PROVIDER_CLEARING} says
     * that webhooks have booked the amount already, and {@code SUSPENSE} takes an earlier decision back.
     */
    public Assignment assign(Cases.Case found, LedgerAccount to, String operator, String reason, Instant now) {
        if (NOT_ASSIGNABLE.contains(to)) {
            throw new BadInputException(
                    "%s takes no amount from SUSPENSE. Choose one of %s".formatted(to, assignable()));
        }
        boolean isSuspenseCase =
                found.kind() == CaseKind.UNRECOGNISED_LINE || found.kind() == CaseKind.UNEXPLAINED_AMOUNT;
        if (!isSuspenseCase || !(found.evidence() instanceof CaseEvidence.Mismatch evidence)) {
            throw new BadInputException(
                    "Only a case of the kind unrecognised_line or unexplained_amount has an amount in SUSPENSE, and this is "
                            + found.kind());
        }
        LineBooking.catchUp(sql, account, now);
        boolean takesBack = to == LedgerAccount.SUSPENSE;
        Item item = sql.first(
                        "UPDATE suspense_items SET assigned_to = ? WHERE line_id = ? AND is_current RETURNING line_id, amount, currency",
                        Item.class,
                        takesBack ? null : to,
                        evidence.lineId())
                .filter(current -> found.state() != CaseState.CLOSED)
                .orElseThrow(
                        () -> new BadInputException(
                                "This case has no amount in SUSPENSE: its line moved no money, or has since been restated or removed"));
        LineBooking.note(sql, account, "SELECT ?::text AS id", item.lineId);
        LineBooking.catchUp(sql, account, now);
        if (takesBack) {
            Cases.reopen(
                    sql,
                    new NewCase(found.id(), found.kind(), account, null, found.paymentId(), found.summary(), evidence),
                    now);
        } else {
            Cases.close(sql, List.of(found.id()), CaseState.RESOLVED, operator, reason, now);
        }
        Audit.record(sql, operator, "assign amount", Map.of("case", found.id(), "account", to, "reason", reason));
        return new Assignment(found.id(), to, item.amount, item.currency.getCurrencyCode());
    }

    /** For the lines in {@code batch_lines}, whose IDs a query gives. A line of an unknown type gets its case from the comparison. */
    void update(String ids, Instant now) {
        List<FaultyLine> faulty = sql.list("""
                SELECT l.id, l.kind, l.type, l.name, l.occurred_at, l.file, l.number, %1$s AS amount, l.settled_currency AS currency, l.net
                FROM batch_lines l WHERE %1$s <> 0
                """.formatted(LineEntries.UNEXPLAINED), FaultyLine.class);
        List<Item> current = faulty.stream()
                .map(line -> new Item(line.id, line.amount, line.currency))
                .toList();
        Set<Item> kept = Set.copyOf(current);
        List<Item> gone = sql.stream(
                        "UPDATE suspense_items SET is_current = false WHERE is_current AND line_id IN (%s) RETURNING line_id, amount, currency"
                                .formatted(ids),
                        Item.class)
                .filter(item -> !kept.contains(item))
                .toList();
        new Columns<Item>("suspense_items")
                .text("line_id", Item::lineId)
                .number("amount", Item::amount)
                .text("currency", Item::currency)
                .flag("is_current", item -> true)
                .insert(sql, current, "ON CONFLICT (line_id, amount, currency) DO UPDATE SET is_current = true");
        Cases.closeByItself(
                sql, gone.stream().map(Item::caseId).toList(), "The line has been restated or removed", now);
        Cases.open(
                sql,
                faulty.stream()
                        .filter(line -> line.kind != LineKind.UNRECOGNISED)
                        .map(this::caseOf)
                        .toList(),
                now);
    }

    private NewCase caseOf(FaultyLine line) {
        String currency = line.currency.getCurrencyCode();
        return new NewCase(
                new Item(line.id, line.amount, line.currency).caseId(),
                CaseKind.UNEXPLAINED_AMOUNT,
                account,
                null,
                null,
                "A line's gross less fees is %s %s, and its net is %s. The difference is in SUSPENSE"
                        .formatted(
                                Money.format(line.net - line.amount, line.currency),
                                currency,
                                Money.format(line.net, line.currency)),
                new CaseEvidence.Mismatch(
                        line.name.isEmpty() ? null : line.name,
                        line.kind.toString().replace('_', ' '),
                        null,
                        line.occurredAt,
                        line.file,
                        line.number,
                        line.id,
                        line.type,
                        line.amount,
                        currency,
                        null,
                        null,
                        null));
    }
}
