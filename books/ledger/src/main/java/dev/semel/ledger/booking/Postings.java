package dev.semel.ledger.booking;

import dev.semel.core.JournalEntry;
import dev.semel.core.PaymentState;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.query.PaymentRow;
import dev.semel.ledger.query.PaymentView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The transitions, journal entries and changes that a batch adds. */
final class Postings {
    private record Transition(@Nullable PaymentState from, PaymentRow to, Evidence evidence) {}

    private static final Columns<Transition> TRANSITIONS = new Columns<Transition>("transitions")
            .text("payment_id", row -> row.to().id())
            .number("version", row -> row.to().version())
            .text("from_state", Transition::from)
            .text("to_state", row -> row.to().payment().state())
            .text("cause", row -> row.evidence().cause())
            .text("event_id", row -> row.evidence().key().id())
            .time("booked_at", row -> row.to().updatedAt());

    private final Accounts accounts;
    private final InvoiceLinks invoices;
    private final Instant now;
    private final List<Transition> transitions = new ArrayList<>();
    private final JournalWriter journal;
    private final Set<String> redated = new HashSet<>();
    private final List<PaymentChange> changes = new ArrayList<>();

    private final long versionFloor;

    Postings(Accounts accounts, InvoiceLinks invoices, Instant now, long versionFloor) {
        this.invoices = invoices;
        this.versionFloor = versionFloor;
        this.accounts = accounts;
        this.now = now;
        this.journal = new JournalWriter(now);
    }

    Instant now() {
        return now;
    }

    InvoiceLinks invoices() {
        return invoices;
    }

    long versionAfter(long version, boolean changed) {
        return changed ? Math.max(version, versionFloor) + 1 : version;
    }

    /** Records the step from one version of a payment to the next. */
    void post(@Nullable PaymentRow before, PaymentRow after, Evidence evidence) {
        PaymentState from = before == null ? null : before.payment().state();
        if (after.listed() && from != after.payment().state()) {
            transitions.add(new Transition(from, after, evidence));
        }
        changes.add(new PaymentChange(
                before == null ? null : PaymentView.of(before, accounts, invoices.subscriptionBefore(before)),
                PaymentView.of(after, accounts, invoices.subscriptionOf(after)),
                evidence.cause(),
                evidence.key().id()));
    }

    /** Books the difference between a payment's journal and the entries that are due. */
    void book(PaymentRow payment, BookedEntries booked, List<JournalEntry> due, Evidence evidence) {
        List<JournalEntry> entries = JournalEntry.between(booked.entries(), due);
        journal.add(payment, booked, entries, evidence.cause(), evidence.key().id());
        if (entries.size() > 1 && movesBetweenDates(entries)) {
            redated.add(payment.id());
        }
    }

    /** Books a mend that leaves the payment itself as it is. */
    void book(Mend mend, String reference) {
        journal.add(mend.stored(), mend.booked(), mend.entries(), Cause.OPERATOR, reference);
    }

    private static boolean movesBetweenDates(List<JournalEntry> entries) {
        Map<List<Object>, Boolean> directions = new HashMap<>();
        for (JournalEntry entry : entries) {
            List<Object> total = Mend.totalOf(entry);
            if (directions.computeIfAbsent(total, first -> entry.reversal()) != entry.reversal()) {
                return true;
            }
        }
        return false;
    }

    List<PaymentChange> changes() {
        return changes;
    }

    /** The number of payments that had money moved from one date to another. */
    int redated() {
        return redated.size();
    }

    void write(Sql sql) {
        if (!changes.isEmpty()) {
            transitions.sort(Comparator.comparing(transition -> transition.to().id()));
            TRANSITIONS.copy(sql, transitions);
            Outbox.add(sql, changes, now);
        }
        // Last, because its trigger locks rows of the balances until the commit.
        journal.write(sql);
    }
}
