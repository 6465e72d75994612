package dev.semel.api.http;

import static dev.semel.web.Authenticator.CALLER;

import dev.semel.database.Page;
import dev.semel.ledger.query.Balances;
import dev.semel.ledger.query.PaymentView;
import dev.semel.web.Listing;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;

@MerchantApi
@Controller(value = "/v1", produces = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
record ReadController(Reads reads) {
    /** List payments, newest first. */
    @Get("/payments")
    Page<PaymentView> listPayments(@RequestAttribute(CALLER) String merchant, @RequestBean PaymentFilter filter) {
        return reads.payments(filter, reads.accountsOf(merchant));
    }

    /** Get a payment. */
    @Get("/payments/{id}")
    PaymentView getPayment(@RequestAttribute(CALLER) String merchant, String id) {
        return reads.payment(id, reads.accountsOf(merchant));
    }

    /** Get a payment with all that led to it. */
    @Get("/payments/{id}/history")
    FullHistory getHistory(@RequestAttribute(CALLER) String merchant, String id) {
        return reads.history(id, reads.accountsOf(merchant));
    }

    /** Sum the journal, for each source, sub-account and currency. */
    @Get("/balances")
    Listing<Balances.Balance> getBalances(@RequestAttribute(CALLER) String merchant, @RequestBean BalanceQuery query) {
        return reads.balances(query, reads.accountsOf(merchant));
    }
}
