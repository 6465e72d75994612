package dev.semel.core;

import static dev.semel.core.LedgerAccount.CHARGEBACKS;
import static dev.semel.core.LedgerAccount.PROVIDER_CLEARING;
import static dev.semel.core.LedgerAccount.REFUNDS;
import static dev.semel.core.LedgerAccount.SALES;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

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

    /** When this movement happened according to the facts, if they speak of it. */
    public Optional<Instant> timeIn(Collection<Fact> facts) {
        return facts.stream().filter(this::isStatedBy).map(Fact::at).max(Comparator.naturalOrder());
    }

    private boolean isStatedBy(Fact fact) {
        if (fact instanceof Fact.Decided decided) {
            return isStatedBy(decided.fact());
        }
        if (fact instanceof Fact.Opening opening) {
            return opening.movement() == this;
        }
        return switch (this) {
            case CAPTURE -> fact instanceof Fact.Capture || fact instanceof Fact.CapturedTotal;
            case REFUND -> fact instanceof Fact.Refund || fact instanceof Fact.RefundedTotal;
            case CHARGEBACK -> fact instanceof Fact.Dispute;
        };
    }
}
