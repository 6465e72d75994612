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
import dev.semel.testing.Http;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The faults that could debit an order twice or lock it, as a client plays them with the sandbox's tokens. */
@Tag("slow")
class SandboxFaultsTest extends ApiTestBase {
    @Test
    void refusedResendKeepsTheOrderClosedUntilTheWebhook() {
        sandbox.faults().forceNext(Fault.WEBHOOK_LOST);
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_resend_refused");
        JsonNode payment = accepted(order);

        soon().until(() -> semel.get(path(payment, "/history"))
                .at("/operations/0/attempts")
                .toString()
                .contains("800"));

        assertThat(state(payment)).isEqualTo("UNKNOWN");
        assertThat(payAgain(order).status()).isEqualTo(409);
        sandbox.webhooks().resendLost();
        awaitState(payment, "SUCCEEDED");
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"STRIPE, resend_refused", "STRIPE, huge_reply", "ADYEN_AUTOMATIC, huge_reply"})
    void debitWithoutAUsableReplyIsUnknownAndThenFound(Gateway gateway, String fault) {
        sandbox.webhooks().setEnabled(false);
        ObjectNode order = order(gateway, "pm_sandbox_" + fault);

        JsonNode payment = accepted(order);

        assertThat(payment.path("state").asText()).isEqualTo("UNKNOWN");
        assertThat(payAgain(order).status()).isEqualTo(409);
        awaitState(payment, "SUCCEEDED");
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"STRIPE, payment_method_unactivated", "ADYEN_AUTOMATIC, 905"})
    void methodThatIsNotConfiguredLeavesTheOrderFree(Gateway gateway, String code) {
        ObjectNode order = order(gateway, "pm_sandbox_method_not_configured");

        Http.Answer refused = shop.pay(fresh(), order);

        assertThat(refused.status()).as(refused.body()).isEqualTo(400);
        assertThat(refused.body()).contains(code);
        assertPaidOnceAnotherWay(order);
    }

    @ParameterizedTest
    @CsvSource({
        "STRIPE, other_amount, 2500, EUR",
        "STRIPE, other_currency, 5000, USD",
        "ADYEN_AUTOMATIC, other_amount, 2500, EUR",
        "ADYEN_AUTOMATIC, other_currency, 5000, USD"
    })
    void otherMoneyThanWasAskedForIsACase(Gateway gateway, String fault, long captured, String currency) {
        ObjectNode order = order(gateway, "pm_sandbox_" + fault);

        JsonNode payment = accepted(order);

        soon().untilAsserted(() -> assertThat(openCasesOf(payment)).hasSize(1));
        JsonNode booked = semel.get(path(payment, ""));
        assertThat(booked.path("captured").asLong()).isEqualTo(captured);
        assertThat(booked.path("currency").asText()).isEqualTo(currency);
        assertThat(payAgain(order).status()).isEqualTo(409);
    }

    @ParameterizedTest
    @EnumSource(names = {"STRIPE", "ADYEN_AUTOMATIC"})
    void failedAuthenticationFreesTheOrder(Gateway gateway) {
        ObjectNode order = order(gateway, "pm_sandbox_authentication_fails");

        awaitState(accepted(order), "FAILED");

        assertPaidOnceAnotherWay(order);
    }

    @ParameterizedTest
    @EnumSource
    void abandonedAuthenticationIsCancelledAtThePathThatTheRefusalGives(Gateway gateway) {
        ObjectNode order = order(gateway, "pm_sandbox_authentication_abandoned");
        JsonNode payment = accepted(order);
        assertThat(payment.toString()).contains("/shopper/");

        JsonNode cancelled =
                shop.settle(payAgain(order).json().path("cancel_path").asText(), fresh(), "{}");

        assertThat(cancelled.path("id")).isEqualTo(payment.path("id"));
        assertThat(cancelled.path("state").asText()).isEqualTo("CANCELED");
        assertPaidOnceAnotherWay(order);
    }

    @Test
    void attemptThatAdyenWillNotCancelKeepsItsOrderUntilItExpires() {
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_authentication_expires");
        JsonNode payment = accepted(order);

        JsonNode refused = shop.settle(path(payment, "/cancel"), fresh(), "{}");

        assertThat(refused.toString()).contains("cancel_failed");
        awaitState(payment, "CANCELED");
        soon().untilAsserted(() -> assertThat(openCasesOf(payment)).isEmpty());
        assertPaidOnceAnotherWay(order);
    }

    @ParameterizedTest
    @EnumSource(names = {"STRIPE", "ADYEN_AUTOMATIC"})
    void webhookThatContradictsADeclineIsBookedAndClosesTheOrder(Gateway gateway) {
        ObjectNode order = order(gateway, "pm_sandbox_webhook_contradicts");

        JsonNode payment = shop.paid(order);

        assertThat(payment.path("state").asText()).isEqualTo("FAILED");
        awaitState(payment, "SUCCEEDED");
        assertThat(payAgain(order).status()).isEqualTo(409);
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    private JsonNode accepted(ObjectNode order) {
        Http.Answer answer = shop.pay(fresh(), order);
        assertThat(answer.status()).as(answer.body()).isEqualTo(202);
        return answer.json();
    }

    private Http.Answer payAgain(ObjectNode order) {
        return shop.pay(fresh(), order.deepCopy().put("payment_method", VISA));
    }

    private void assertPaidOnceAnotherWay(ObjectNode order) {
        assertThat(shop.paid(order.deepCopy().put("payment_method", VISA))
                        .path("state")
                        .asText())
                .isEqualTo("SUCCEEDED");
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    private String state(JsonNode payment) {
        return semel.get(path(payment, "")).path("state").asText();
    }

    private void awaitState(JsonNode payment, String wanted) {
        soon().untilAsserted(() -> assertThat(state(payment)).isEqualTo(wanted));
    }

    private List<JsonNode> openCasesOf(JsonNode payment) {
        return ledger.cases(CaseState.OPEN, CaseKind.UNRESOLVED_PAYMENT).stream()
                .filter(found -> found.path("payment_id").equals(payment.path("id")))
                .toList();
    }
}
