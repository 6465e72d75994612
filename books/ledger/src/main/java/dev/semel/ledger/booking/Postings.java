package dev.semel.ledger.booking;

import dev.semel.core.Fact;
import dev.semel.core.JournalEntry;
import dev.semel.core.PaymentState;
import dev.semel.core.Reading;
import dev.semel.core.Totals;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.query.PaymentRow;
import dev.semel.ledger.query.PaymentView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The transitions, journal entries and changes that a batch adds. */
final class Postings {
    private record Transition(@Nullable PaymentState from, PaymentRow to, Evidence evidence) {}

    private record Line(PaymentRow payment, long number, JournalEntry entry, Evidence evidence, Instant occurredAt) {}

    private static final Columns<Transition> TRANSITIONS = new Columns<Transition>("transitions")
            .text("payment_id", row -> row.to().id())
            .number("version", row -> row.to().version())
            .text("from_state", Transition::from)
            .text("to_state", row -> row.to().payment().state())
            .text("cause", row -> row.evidence().cause())
            .text("event_id", row -> row.evidence().key().id())
            .time("booked_at", row -> row.to().updatedAt());

    private static final Columns<Line> JOURNAL = new Columns<Line>("journal")
            .text("payment_id", row -> row.payment().id())
            .number("version", row -> row.payment().version())
            .number("line", Line::number)
            .text("account", row -> row.payment().account())
            .text("sub_account", row -> row.entry().subAccount())
            .text("movement", row -> row.entry().movement())
            .flag("reversal", row -> row.entry().reversal())
            .text("debit", row -> row.entry().debit())
            .text("credit", row -> row.entry().credit())
            .number("amount", row -> row.entry().amount().minorUnits())
            .text("currency", row -> row.entry().amount().currency())
            .text("cause", row -> row.evidence().cause())
            .text("event_id", row -> row.evidence().key().id())
            .time("occurred_at", Line::occurredAt)
            .time("booked_at", row -> row.payment().updatedAt());

    private final Accounts accounts;
    private final Instant now;
    private final List<Transition> transitions = new ArrayList<>();
    private final List<Line> lines = new ArrayList<>();
    private final List<PaymentChange> changes = new ArrayList<>();

    private final long versionFloor;

    Postings(Accounts accounts, Instant now, long versionFloor) {
        this.versionFloor = versionFloor;
        this.accounts = accounts;
        this.now = now;
    }

    Instant now() {
        return now;
    }

    long versionAfter(long version, boolean changed) {
        return changed ? Math.max(version, versionFloor) + 1 : version;
    }

    /** Records the step from one version to the next. {@code news} are the facts that came or went between them. */
    void post(@Nullable PaymentRow before, PaymentRow after, Evidence evidence, List<Fact> news, List<Fact> all) {
        PaymentState from = before == null ? null : before.payment().state();
        if (after.listed() && from != after.payment().state()) {
            transitions.add(new Transition(from, after, evidence));
        }
        long number = 0;
        for (JournalEntry entry :
                JournalEntry.between(before == null ? Totals.NONE : before.booked(), after.booked())) {
            Instant occurredAt = entry.movement()
                    .timeIn(news)
                    .or(() -> entry.reversal()
                            ? Optional.empty()
                            : entry.movement().timeIn(all))
                    .or(() -> evidence.reading(Reading.AboutPayment.class).map(Reading.AboutPayment::at))
                    .orElse(evidence.receivedAt());
            lines.add(new Line(after, ++number, entry, evidence, occurredAt));
        }
        changes.add(new PaymentChange(
                before == null ? null : PaymentView.of(before, accounts),
                PaymentView.of(after, accounts),
                evidence.cause(),
                evidence.key().id()));
    }

    List<PaymentChange> changes() {
        return changes;
    }

    void write(Sql sql) {
        if (changes.isEmpty()) {
            return;
        }
        TRANSITIONS.insert(sql, transitions);
        Outbox.add(sql, changes, now);
        // Last, because its trigger locks rows of the balances until the commit.
        JOURNAL.insert(sql, lines);
    }
}
