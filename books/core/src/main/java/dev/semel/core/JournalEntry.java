package dev.semel.core;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One amount, debited to one account and credited to another, so it always balances.
 *
 * @param occurredAt when the money moved; for a correction, the date of the entry that it corrects
 */
public record JournalEntry(
        Movement movement,
        boolean reversal,
        Money amount,
        @Nullable String subAccount,
        Instant occurredAt) {

    public JournalEntry {
        occurredAt = occurredAt.truncatedTo(ChronoUnit.MILLIS);
    }

    public LedgerAccount debit() {
        return reversal ? movement.credit : movement.debit;
    }

    public LedgerAccount credit() {
        return reversal ? movement.debit : movement.credit;
    }

    /** What it adds to its movement's total. */
    public long signedAmount() {
        return reversal ? -amount.minorUnits() : amount.minorUnits();
    }

    /** The entries that take a payment's journal from what it holds to what it should hold, on every date. */
    public static List<JournalEntry> between(List<JournalEntry> booked, List<JournalEntry> due) {
        if (booked.isEmpty()) {
            return due;
        }
        return booked.equals(due) ? List.of() : JournalDifference.between(booked, due);
    }
}
