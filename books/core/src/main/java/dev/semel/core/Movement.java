package dev.semel.core;

import static dev.semel.core.LedgerAccount.CHARGEBACKS;
import static dev.semel.core.LedgerAccount.PROVIDER_CLEARING;
import static dev.semel.core.LedgerAccount.REFUNDS;
import static dev.semel.core.LedgerAccount.SALES;

/** The ways that money moves, each with the accounts that it debits and credits. */
public enum Movement {
    CAPTURE(PROVIDER_CLEARING, SALES),
    REFUND(REFUNDS, PROVIDER_CLEARING),
    CHARGEBACK(CHARGEBACKS, PROVIDER_CLEARING);

    final LedgerAccount debit;
    final LedgerAccount credit;

    Movement(LedgerAccount debit, LedgerAccount credit) {
        this.debit = debit;
        this.credit = credit;
    }
}
