package dev.semel.ledger.booking;

import dev.semel.core.JournalEntry;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The journal entries of one payment, each numbered within the version of the payment that it was booked at. */
public final class BookedEntries {
    record Line(long version, long number, JournalEntry entry) {}

    record Stored(
            String paymentId,
            long version,
            long line,
            Movement movement,
            boolean reversal,
            long amount,
            Currency currency,
            @Nullable String subAccount,
            Instant occurredAt) {}

    private final List<Line> lines = new ArrayList<>();
    private final Map<Long, Long> lastNumbers = new HashMap<>();

    /** Leaves out the payments that have no entry. */
    public static Map<String, BookedEntries> of(Sql sql, Collection<String> paymentIds) {
        Map<String, BookedEntries> found = new HashMap<>();
        sql.list("""
                SELECT payment_id, version, line, movement, reversal, amount, currency, sub_account, occurred_at
                FROM journal WHERE payment_id = ANY(?) ORDER BY payment_id, version, line
                """, Stored.class, paymentIds)
                .forEach(row -> found.computeIfAbsent(row.paymentId(), id -> new BookedEntries())
                        .load(row));
        return found;
    }

    void load(Stored row) {
        Money amount = new Money(row.amount, row.currency);
        add(new Line(
                row.version,
                row.line,
                new JournalEntry(row.movement, row.reversal, amount, row.subAccount, row.occurredAt)));
    }

    /** Correcting a date makes no new version of the payment, so the entry may follow others of its version. */
    Line append(long version, JournalEntry entry) {
        return add(new Line(version, lastNumbers.getOrDefault(version, 0L) + 1, entry));
    }

    private Line add(Line line) {
        lines.add(line);
        lastNumbers.merge(line.version(), line.number(), Math::max);
        return line;
    }

    List<Line> lines() {
        return lines;
    }

    List<JournalEntry> entries() {
        return lines.stream().map(Line::entry).toList();
    }
}
