package dev.semel.api;

import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static dev.semel.testing.Merchant.path;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.TestConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sandbox's recipe for a late webhook that contradicts an operator. */
@Tag("slow")
class ContradictedOperatorTest extends ApiTestBase {
    @Override
    void configure(TestConfig config) {
        config.section("/payments").put("resolve-for", "2s");
    }

    @Test
    void booksFollowTheProviderAndACaseSaysSo() {
        sandbox.faults().forceNext(Fault.WEBHOOK_LOST);
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_resend_refused");
        JsonNode payment = shop.pay(fresh(), order).json();
        soon().until(() ->
                !ledger.cases(CaseState.OPEN, CaseKind.UNRESOLVED_PAYMENT).isEmpty());
        ledger.books()
                .database()
                .run(sql -> semel.payments()
                        .decide(
                                sql,
                                ledger.books()
                                        .cases()
                                        .list(sql, CaseState.OPEN, CaseKind.UNRESOLVED_PAYMENT, null, null, 1)
                                        .data()
                                        .get(0),
                                false));
        assertThat(semel.get(path(payment, "")).path("state").asText()).isEqualTo("FAILED");

        sandbox.webhooks().resendLost();

        soon().until(() ->
                !ledger.cases(CaseState.OPEN, CaseKind.DECISION_CONTRADICTED).isEmpty());
        assertThat(semel.get(path(payment, "")).path("captured").asLong()).isEqualTo(5_000);
    }
}
