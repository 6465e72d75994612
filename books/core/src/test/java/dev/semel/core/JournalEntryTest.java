package dev.semel.core;

import static dev.semel.core.Given.at;
import static dev.semel.core.Given.eur;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Second 0 begins a quarter of an hour, and second 900 the next. */
class JournalEntryTest {
    @Test
    void onlyTheDifferenceIsBooked() {
        List<JournalEntry> booked = List.of(refund(1000, 10));

        assertThat(JournalEntry.between(booked, booked)).isEmpty();
        assertThat(JournalEntry.between(booked, List.of(refund(1000, 10), refund(500, 5000))))
                .containsExactly(refund(500, 5000));
    }

    @Test
    void correctionCarriesTheDateOfWhatItCorrects() {
        assertThat(JournalEntry.between(List.of(refund(1500, 10)), List.of())).containsExactly(refund(-1500, 10));
        assertThat(JournalEntry.between(List.of(refund(3000, 5000)), List.of(refund(1000, 10), refund(2000, 5000))))
                .containsExactly(refund(1000, 10), refund(-1000, 5000));
    }

    @Test
    void dateIsCorrectedOnlyWhenItMovesToAnotherQuarterOfAnHour() {
        assertThat(JournalEntry.between(List.of(refund(1000, 899)), List.of(refund(1000, 0))))
                .isEmpty();
        assertThat(JournalEntry.between(List.of(refund(3000, 500)), List.of(refund(1000, 1), refund(2000, 499))))
                .isEmpty();
        assertThat(JournalEntry.between(List.of(refund(1000, 900)), List.of(refund(1000, 899))))
                .containsExactly(refund(1000, 899), refund(-1000, 900));
    }

    @Test
    void newMovementKeepsItsOwnTimeBesideOneThatShiftedBySeconds() {
        assertThat(JournalEntry.between(List.of(refund(1000, 402)), List.of(refund(700, 10), refund(1000, 400))))
                .containsExactly(refund(700, 10));
        assertThat(JournalEntry.between(List.of(refund(1000, 12)), List.of(refund(1000, 10), refund(-1000, 400))))
                .containsExactly(refund(-1000, 400));
    }

    @Test
    void moneyMovesToAnotherSubAccountOnItsOwnDate() {
        JournalEntry moved = new JournalEntry(Movement.REFUND, false, eur(5000), "acct_1", at(10));

        assertThat(JournalEntry.between(List.of(refund(5000, 10)), List.of(moved)))
                .containsExactly(refund(-5000, 10), moved);
    }

    @ParameterizedTest
    @CsvSource({
        "CAPTURE, PROVIDER_CLEARING, SALES",
        "REFUND, REFUNDS, PROVIDER_CLEARING",
        "CHARGEBACK, CHARGEBACKS, PROVIDER_CLEARING"
    })
    void reversalSwapsTheAccounts(Movement movement, LedgerAccount debit, LedgerAccount credit) {
        assertThat(new JournalEntry(movement, false, eur(1), null, at(0)))
                .extracting(JournalEntry::debit, JournalEntry::credit)
                .containsExactly(debit, credit);
        assertThat(new JournalEntry(movement, true, eur(1), null, at(0)))
                .extracting(JournalEntry::debit, JournalEntry::credit)
                .containsExactly(credit, debit);
    }

    private static JournalEntry refund(long amount, int second) {
        return new JournalEntry(Movement.REFUND, amount < 0, eur(Math.abs(amount)), null, at(second));
    }
}
