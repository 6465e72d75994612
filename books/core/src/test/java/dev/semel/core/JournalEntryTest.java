package dev.semel.core;

import static dev.semel.core.Given.eur;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JournalEntryTest {
    @Test
    void onlyTheDifferenceIsBooked() {
        assertThat(JournalEntry.between(totals(null, 5000, 1000), totals(null, 5000, 1000)))
                .isEmpty();
        assertThat(JournalEntry.between(totals(null, 5000, 1000), totals(null, 5000, 1500)))
                .containsExactly(new JournalEntry(Movement.REFUND, false, eur(500), null));
    }

    @Test
    void whatIsUndoneIsReversedByANewEntry() {
        assertThat(JournalEntry.between(totals(null, 5000, 1500), totals(null, 5000, 0)))
                .containsExactly(new JournalEntry(Movement.REFUND, true, eur(1500), null));
    }

    @Test
    void moneyMovesWholeToAnotherSubAccount() {
        assertThat(JournalEntry.between(totals(null, 5000, 0), totals("acct_1", 5000, 0)))
                .containsExactly(
                        new JournalEntry(Movement.CAPTURE, true, eur(5000), null),
                        new JournalEntry(Movement.CAPTURE, false, eur(5000), "acct_1"));
    }

    @ParameterizedTest
    @CsvSource({
        "CAPTURE, PROVIDER_CLEARING, SALES",
        "REFUND, REFUNDS, PROVIDER_CLEARING",
        "CHARGEBACK, CHARGEBACKS, PROVIDER_CLEARING"
    })
    void reversalSwapsTheAccounts(Movement movement, LedgerAccount debit, LedgerAccount credit) {
        assertThat(new JournalEntry(movement, false, eur(1), null))
                .extracting(JournalEntry::debit, JournalEntry::credit)
                .containsExactly(debit, credit);
        assertThat(new JournalEntry(movement, true, eur(1), null))
                .extracting(JournalEntry::debit, JournalEntry::credit)
                .containsExactly(credit, debit);
    }

    private static Totals totals(String subAccount, long captured, long refunded) {
        return new Totals(subAccount, Money.currency("EUR"), captured, refunded, 0);
    }
}
