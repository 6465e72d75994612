package dev.semel.ledger.booking;

import dev.semel.core.JournalEntry;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.query.PaymentRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Gathers a transaction's new journal entries, and inserts them in one statement. The payments must be locked. */
final class JournalWriter {
    private record NewLine(
            PaymentRow payment, long number, JournalEntry entry, Cause cause, String eventId, Instant bookedAt) {}

    private static final Columns<NewLine> JOURNAL = new Columns<NewLine>("journal")
            .text("payment_id", row -> row.payment().id())
            .number("version", row -> row.payment().version())
            .integer("line", row -> Math.toIntExact(row.number()))
            .text("account", row -> row.payment().account())
            .text("sub_account", row -> row.entry().subAccount())
            .text("movement", row -> row.entry().movement())
            .flag("reversal", row -> row.entry().reversal())
            .text("debit", row -> row.entry().debit())
            .text("credit", row -> row.entry().credit())
            .number("amount", row -> row.entry().amount().minorUnits())
            .text("currency", row -> row.entry().amount().currency())
            .text("cause", NewLine::cause)
            .text("event_id", NewLine::eventId)
            .time("occurred_at", row -> row.entry().occurredAt())
            .time("booked_at", NewLine::bookedAt);

    private final Instant now;
    private final List<NewLine> lines = new ArrayList<>();

    JournalWriter(Instant now) {
        this.now = now;
    }

    void add(PaymentRow payment, BookedEntries booked, List<JournalEntry> entries, Cause cause, String eventId) {
        for (JournalEntry entry : entries) {
            long number = booked.append(payment.version(), entry).number();
            lines.add(new NewLine(payment, number, entry, cause, eventId, now));
        }
    }

    void write(Sql sql) {
        // In the key's order, one insertion finds the index's upper pages still cached from the last.
        lines.sort(Comparator.comparing(line -> line.payment().id()));
        JOURNAL.copy(sql, lines);
    }
}
