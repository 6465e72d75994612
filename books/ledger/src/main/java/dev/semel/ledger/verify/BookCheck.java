package dev.semel.ledger.verify;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.JournalEntry;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.core.Payment;
import dev.semel.core.Totals;
import dev.semel.database.Sql;
import dev.semel.ledger.booking.EventRow;
import dev.semel.ledger.booking.Mend;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentHistory.Entry;
import dev.semel.ledger.query.PaymentRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the books against the facts that they were derived from, and against themselves. */
public final class BookCheck {
    private static final int PAGE = 1_000;

    /** The most entries that one flaw lists. */
    private static final int DESCRIBED = 20;

    /** {@code last} is the last payment checked, and null when there are no more. */
    public record Checked(int payments, @Nullable String last, List<Flaw> flaws) {}

    private BookCheck() {}

    /** The next payments by ID, and all rows in that range of IDs that belong to no payment. Needs one snapshot. */
    public static Checked payments(Sql sql, String after) {
        List<PaymentRow> rows = PaymentRow.after(sql, after, PAGE);
        String last = rows.size() < PAGE ? null : rows.get(PAGE - 1).id();
        List<String> ids = rows.stream().map(PaymentRow::id).toList();
        Map<String, Map<String, Long>> journal = journal(sql, ids);
        Map<String, String> states = sql.map(
                "SELECT DISTINCT ON (payment_id) payment_id, to_state FROM transitions WHERE payment_id = ANY(?) ORDER BY payment_id, version DESC",
                String.class,
                String.class,
                ids);
        record Alias(String alias, String account, String paymentId) {}
        Set<Alias> aliases = Set.copyOf(sql.list(
                "SELECT alias, account, payment_id FROM aliases WHERE alias = ANY(?)",
                Alias.class,
                rows.stream().flatMap(row -> row.aliases().stream()).toList()));
        List<Flaw> flaws = new ArrayList<>();
        for (Mend mend : Mend.find(sql, rows)) {
            if (mend.changesPayment()) {
                flaws.add(new Flaw(
                        "payment_differs",
                        mend.stored().id(),
                        "It is stored as %s, and its facts give %s"
                                .formatted(describe(mend.stored().payment()), describe(mend.derived()))));
            }
            if (mend.keepsTotals() && !mend.entries().isEmpty()) {
                flaws.add(misdated(mend));
            }
        }
        for (PaymentRow row : rows) {
            Map<String, Long> booked = journal.getOrDefault(row.id(), Map.of());
            if (!booked.equals(lines(row.booked()))) {
                flaws.add(new Flaw(
                        "journal_differs",
                        row.id(),
                        "The journal holds %s, and the payment %s".formatted(booked, lines(row.booked()))));
            }
            if (row.listed() && !row.payment().state().name().equals(states.get(row.id()))) {
                flaws.add(new Flaw(
                        "transition_missing",
                        row.id(),
                        "Its last transition does not lead to " + row.payment().state()));
            }
            row.aliases().stream()
                    .filter(alias -> !aliases.contains(new Alias(alias, row.account(), row.id())))
                    .forEach(alias -> flaws.add(new Flaw("alias_missing", row.id(), alias + " does not lead to it")));
        }
        flaws.addAll(orphans(sql, after, requireNonNullElse(last, "~"), ids));
        return new Checked(rows.size(), last, flaws);
    }

    private static Flaw misdated(Mend mend) {
        List<String> wrong = mend.misdatedEntries();
        String changes = mend.entries().stream()
                .limit(DESCRIBED)
                .map(entry -> "%s %s%s at %s"
                        .formatted(
                                entry.movement().name().toLowerCase(Locale.ROOT),
                                entry.reversal() ? "-" : "+",
                                entry.amount(),
                                entry.occurredAt()))
                .collect(Collectors.joining(", ", "", mend.entries().size() > DESCRIBED ? " and more" : ""));
        return new Flaw(
                "entry_misdated",
                mend.stored().id(),
                "%s. semel journal mend would book: %s"
                        .formatted(
                                wrong.isEmpty()
                                        ? "Money that moved and later went back has no entries"
                                        : "Wrongly dated: "
                                                + String.join(
                                                        ", ", wrong.subList(0, Math.min(DESCRIBED, wrong.size()))),
                                changes));
    }

    private static Map<String, Map<String, Long>> journal(Sql sql, List<String> ids) {
        Map<String, Map<String, Long>> sums = new HashMap<>();
        for (Entry entry :
                sql.list("SELECT " + Entry.FIELDS + " FROM journal WHERE payment_id = ANY(?)", Entry.class, ids)) {
            JournalEntry expected = new JournalEntry(
                    entry.movement(),
                    entry.reversal(),
                    Money.of(entry.amount(), entry.currency()),
                    entry.subAccount(),
                    entry.occurredAt());
            boolean sound = expected.debit() == entry.debit() && expected.credit() == entry.credit();
            String line = line(entry.movement(), entry.currency(), entry.subAccount())
                    + (sound ? "" : " on the wrong accounts");
            sums.computeIfAbsent(entry.paymentId(), id -> new TreeMap<>())
                    .merge(line, expected.signedAmount(), Long::sum);
        }
        sums.values().forEach(lines -> lines.values().removeIf(sum -> sum == 0));
        return sums;
    }

    private static Map<String, Long> lines(Totals totals) {
        Map<String, Long> lines = new TreeMap<>();
        Stream.of(Movement.values())
                .filter(movement -> totals.of(movement) != 0)
                .forEach(movement -> lines.put(
                        line(movement, String.valueOf(totals.currency()), totals.subAccount()), totals.of(movement)));
        return lines;
    }

    private static String line(Movement movement, String currency, @Nullable String subAccount) {
        return movement + " " + currency + (subAccount == null ? "" : " " + subAccount);
    }

    private static String describe(Payment payment) {
        Totals totals = payment.totals();
        return "%s (amount %d, captured %d, refunded %d in %d refunds, charged back %d, %s, %s)"
                .formatted(
                        payment.state(),
                        payment.amount(),
                        totals.captured(),
                        totals.refunded(),
                        payment.refunds().size(),
                        totals.chargedBack(),
                        totals.currency(),
                        payment.references());
    }

    private static List<Flaw> orphans(Sql sql, String after, String through, List<String> ids) {
        Set<String> present = Set.copyOf(ids);
        return sql.stream(
                        "SELECT payment_id FROM events WHERE payment_id > ? AND payment_id <= ? UNION SELECT payment_id FROM journal WHERE payment_id > ? AND payment_id <= ?",
                        String.class,
                        after,
                        through,
                        after,
                        through)
                .filter(id -> !present.contains(id))
                .map(id -> new Flaw(
                        "payment_missing", id, "Events or journal entries belong to it, and it does not exist"))
                .toList();
    }

    /** The daily totals, from which balances are read, against the journal. */
    public static List<Flaw> balances(Sql sql) {
        return sql.list("""
                SELECT 'balance_differs' AS kind, concat_ws(' ', account, nullif(sub_account, ''), currency, occurred_on) AS subject,
                       format('The day''s balance exceeds the journal by %s captured, %s refunded and %s charged back',
                              sum(captured), sum(refunded), sum(charged_back)) AS detail
                FROM (SELECT account, sub_account, currency, occurred_on, booked_on, captured, refunded, charged_back FROM daily_balances
                      UNION ALL
                      SELECT account, coalesce(sub_account, ''), currency, (occurred_at AT TIME ZONE 'UTC')::date, (booked_at AT TIME ZONE 'UTC')::date,
                             CASE movement WHEN 'CAPTURE' THEN negated ELSE 0 END, CASE movement WHEN 'REFUND' THEN negated ELSE 0 END,
                             CASE movement WHEN 'CHARGEBACK' THEN negated ELSE 0 END
                      FROM journal, LATERAL (SELECT CASE WHEN reversal THEN amount ELSE -amount END AS negated) entry) parts
                GROUP BY account, sub_account, currency, occurred_on, booked_on
                HAVING sum(captured) <> 0 OR sum(refunded) <> 0 OR sum(charged_back) <> 0
                """, Flaw.class);
    }

    /** The deliveries that are neither booked, a duplicate, knowingly ignored, waiting for their amounts, nor a case. */
    public static List<Flaw> deliveries(Sql sql, List<Evidence> deliveries) {
        Map<ProviderKey, EventRow> stored =
                EventRow.find(sql, deliveries.stream().map(Evidence::key).toList());
        List<Flaw> flaws = new ArrayList<>();
        Map<String, Flaw> unlessCase = new HashMap<>();
        for (Evidence delivery : deliveries) {
            EventRow row = stored.get(delivery.key());
            String event = delivery.key().account() + "/" + delivery.key().id();
            if (row == null) {
                flaws.add(new Flaw(
                        "event_missing",
                        event,
                        "It was received at %s (%s), and is not in the ledger"
                                .formatted(delivery.receivedAt(), delivery.place())));
            } else if (row.fingerprint().conflictsWith(delivery.fingerprint())) {
                unlessCase.put(
                        NewCase.conflict(delivery).id(),
                        new Flaw(
                                "case_missing",
                                event,
                                "It came with another meaning at %s, and has no case".formatted(delivery.place())));
            } else if (row.outcome() == EventRow.Outcome.UNREADABLE) {
                unlessCase.put(
                        NewCase.unreadableId(row.key()),
                        new Flaw("case_missing", event, "It is unreadable, and has no case"));
            }
        }
        sql.list("SELECT id FROM cases WHERE id = ANY(?)", String.class, unlessCase.keySet())
                .forEach(unlessCase::remove);
        flaws.addAll(unlessCase.values());
        return flaws;
    }
}
