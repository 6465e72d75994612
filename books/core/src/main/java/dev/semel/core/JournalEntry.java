package dev.semel.core;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One amount, debited to one account and credited to another, so it always balances. */
public record JournalEntry(
        Movement movement,
        boolean reversal,
        Money amount,
        @Nullable String subAccount) {

    public LedgerAccount debit() {
        return reversal ? movement.credit : movement.debit;
    }

    public LedgerAccount credit() {
        return reversal ? movement.debit : movement.credit;
    }

    /** The entries that take the books from what they hold for a payment to what they should hold. */
    public static List<JournalEntry> between(Totals booked, Totals due) {
        boolean sameBooks = Objects.equals(booked.currency(), due.currency())
                && Objects.equals(booked.subAccount(), due.subAccount());
        List<JournalEntry> entries = new ArrayList<>();
        for (Movement movement : Movement.values()) {
            if (sameBooks) {
                add(entries, movement, due.of(movement) - booked.of(movement), due);
            } else {
                add(entries, movement, -booked.of(movement), booked);
                add(entries, movement, due.of(movement), due);
            }
        }
        return entries;
    }

    private static void add(List<JournalEntry> entries, Movement movement, long change, Totals books) {
        if (change != 0) {
            Money amount = new Money(Math.abs(change), requireNonNull(books.currency()));
            entries.add(new JournalEntry(movement, change < 0, amount, books.subAccount()));
        }
    }
}
