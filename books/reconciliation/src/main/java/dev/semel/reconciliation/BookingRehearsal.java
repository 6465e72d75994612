package dev.semel.reconciliation;

import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.reconciliation.balance.LineBooking;
import dev.semel.reconciliation.bank.matching.BankBooking;
import java.util.function.Function;

/** Tells what a change of reports' lines would book, with the matches at the bank that follow from it, and keeps nothing. */
final class BookingRehearsal {
    private BookingRehearsal() {}

    static <T> JournalWatch.Watched<T> of(Books books, Function<Sql, T> change) {
        // What others have left to book is no part of this change's effect.
        LineBooking.catchUpAll(books);
        return books.database().rehearse(sql -> {
            BankBooking.lock(sql);
            return JournalWatch.during(sql, () -> {
                T result = change.apply(sql);
                BankBooking.rematch(sql, books.now());
                return result;
            });
        });
    }
}
