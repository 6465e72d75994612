package dev.semel.repair.cases;

import dev.semel.database.Sql;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.query.PaymentView;

/** What deciding or retrying a case needs from the payments API and the forwarder, which this module cannot see. */
public interface CaseActions {
    /** Gives an operator's outcome to the API call that the case is about, in the caller's transaction. */
    void decideOutcome(Sql sql, Cases.Case found, boolean succeeded);

    /** Takes that outcome back, in the caller's transaction. */
    void takeBackOutcome(Sql sql, Cases.Case found);

    /** Queues an undelivered event for its handler again, in the caller's transaction. */
    void redeliver(Sql sql, Cases.Case found);

    /** Asks the provider about the payment, and books the answer. */
    void refresh(PaymentView payment);
}
