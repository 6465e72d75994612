package dev.semel.api;

import static dev.semel.testing.Merchant.checkout;
import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static dev.semel.testing.Merchant.path;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.sandbox.BalanceMovement;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Payments that the shopper's browser finishes. The sandbox's own books say what was debited. */
class CheckoutTest extends ApiTestBase {

    private static final String DECLINED = "pm_card_chargeDeclined";

    private JsonNode begin(String key, ObjectNode checkout) {
        Http.Answer begun = shop.pay(key, checkout);
        assertThat(begun.status()).as(begun.body()).isEqualTo(202);
        return begun.json();
    }

    private void cancelHolder(ObjectNode order) {
        Http.Answer refused = shop.pay(fresh(), order);
        assertThat(refused.json().path("code").asText()).isEqualTo("order_has_payment");
        JsonNode cancelled = shop.settle(refused.json().path("cancel_path").asText(), fresh(), "");
        assertThat(cancelled.at("/operation/state").asText()).isEqualTo("SUCCEEDED");
        assertThat(cancelled.path("state").asText()).isEqualTo("CANCELED");
    }

    /** The state and the withdrawn flag of each change that the payment has published. */
    private List<String> changesOf(JsonNode payment) {
        return ledger
                .sql(sql -> Outbox.withRows(sql, sql.list("SELECT id::text FROM outbox", String.class)))
                .announcements()
                .stream()
                .filter(message -> message.paymentId().equals(payment.path("id").asText()))
                .map(message -> Json.read(message.value(), JsonNode.class).path("payment"))
                .map(changed -> changed.path("state").asText() + " "
                        + changed.path("withdrawn").asBoolean())
                .toList();
    }

    private static String detailsFrom(URI back) {
        return "{\"details\": {\"redirectResult\": \"" + back.getQuery().replace("redirectResult=", "") + "\"}}";
    }

    private JsonNode redirected(String key, ObjectNode order) {
        return begin(key, order.put("return_url", "https://shop.example/back"));
    }

    private URI answerBank(JsonNode waiting, boolean approve) {
        return shop.answerBank(URI.create(waiting.at("/next_action/url").asText()), approve);
    }

    @ParameterizedTest
    @EnumSource
    void declinedCardIsFollowedByAnotherWhileTheOrderStaysClosed(Gateway gateway) {
        String key = fresh();
        ObjectNode order = checkout(gateway);
        JsonNode begun = begin(key, order);
        assertThat(begun.path("state").asText()).isEqualTo("CREATED");

        shop.payInBrowser(begun, DECLINED);
        shop.awaitWebhooks();
        assertThat(begin(key, order).path("next_action")).isEqualTo(begun.path("next_action"));
        assertThat(shop.pay(fresh(), order).json().path("payment_id")).isEqualTo(begun.path("id"));

        shop.answerBank(shop.payInBrowser(begun, "pm_card_authenticationRequired"), true);
        shop.payInBrowser(begun, VISA);
        JsonNode paid = shop.settle("/v1/payments", key, order);

        assertThat(paid.path("id")).isEqualTo(begun.path("id"));
        assertThat(paid.path("captured").asLong()).isEqualTo(5_000);
        assertThat(paid.path("next_action").isNull()).isTrue();
        assertThat(shop.debitsOf(order))
                .extracting(BalanceMovement::paymentId)
                .containsExactly(paid.path("provider_id").asText());
    }

    @ParameterizedTest
    @EnumSource
    void lostReplyToTheBeginningIsMadeUpFor(Gateway gateway) {
        String key = fresh();
        ObjectNode order = checkout(gateway).put("capture", false);
        sandbox.faults().forceNext(Fault.LOST_REPLY);
        assertThat(begin(key, order).path("next_action").isNull()).isTrue();

        shop.payInBrowser(soon().until(() -> begin(key, order), answer -> answer.hasNonNull("next_action")), VISA);

        assertThat(shop.settle("/v1/payments", key, order).path("state").asText())
                .isEqualTo("AUTHORIZED");
    }

    @ParameterizedTest
    @EnumSource
    void changedCartIsPaidOnceThoughTheOldTabIsSubmittedToo(Gateway gateway) {
        ObjectNode order = checkout(gateway);
        JsonNode old = begin(fresh(), order);
        cancelHolder(order.put("amount", 7_000));
        String key = fresh();
        JsonNode current = begin(key, order);

        shop.payInBrowser(old, VISA);
        shop.payInBrowser(current, VISA);
        shop.awaitWebhooks();

        assertThat(shop.settle("/v1/payments", key, order).path("captured").asLong())
                .isEqualTo(7_000);
        // Stripe takes nothing. Adyen holds the money or takes it, and must let it go.
        JsonNode ended = soon().until(
                        () -> semel.get(path(old, "")),
                        payment -> payment.path("state")
                                .asText()
                                .equals(gateway == Gateway.ADYEN_AUTOMATIC ? "REFUNDED" : "CANCELED"));
        assertThat(ended.path("withdrawn").asBoolean()).isEqualTo(gateway != Gateway.STRIPE);
        assertThat(sandbox.books()
                        .payment(ended.path("provider_id").asText())
                        .orElseThrow()
                        .state())
                .isEqualTo(ended.path("state").asText());
    }

    @Test
    void moneyThatCannotBeGivenBackIsACaseUntilItIsRefunded() {
        ObjectNode order = checkout(Gateway.ADYEN_AUTOMATIC);
        JsonNode old = begin(fresh(), order);
        cancelHolder(order);
        sandbox.faults().forceNext(Fault.REFUND_FAILS_LATER);

        shop.payInBrowser(old, VISA);

        soon().until(() ->
                ledger.cases(CaseState.OPEN, CaseKind.WITHDRAWN_CHECKOUT_PAID).size() == 1);
        assertThat(begin(fresh(), order).path("id")).as("it pays no order").isNotEqualTo(old.path("id"));
        shop.settle(path(old, "/refunds"), fresh(), "");
        soon().until(() ->
                ledger.cases(CaseState.OPEN, CaseKind.WITHDRAWN_CHECKOUT_PAID).isEmpty());
    }

    @Test
    void withdrawnCheckoutGoesStraightToCanceledAndSaysSoToASecondClick() {
        JsonNode begun = begin(fresh(), checkout(Gateway.ADYEN_AUTOMATIC));

        shop.settle(path(begun, "/cancel"), fresh(), "");
        Http.Answer again = shop.post(path(begun, "/cancel"), fresh(), "");

        // The second change adds the merchant account that Adyen's reply names.
        assertThat(changesOf(begun)).containsExactly("CREATED false", "CREATED false", "CANCELED true");
        assertThat(again.status()).isEqualTo(409);
        assertThat(again.body()).contains("is CANCELED, and cannot be cancelled again");
    }

    @Test
    void withdrawalChecksItsOptionsThoughItMakesNoCall() {
        JsonNode begun = begin(fresh(), checkout(Gateway.ADYEN_AUTOMATIC));

        Http.Answer refused = shop.post(path(begun, "/cancel"), fresh(), "{\"provider_options\": {\"amount\": 1}}");

        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.json().path("field").asText()).isEqualTo("provider_options.amount");
        assertThat(semel.get(path(begun, "")).path("state").asText()).isEqualTo("CREATED");
    }

    @Test
    void adyenCheckoutWithoutAReturnUrlIsRefusedAndLeavesItsKeyFree() {
        String key = fresh();
        ObjectNode order = checkout(Gateway.ADYEN_AUTOMATIC);

        Http.Answer refused = shop.pay(key, order.deepCopy().without("return_url"));

        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.json().path("field").asText()).isEqualTo("return_url");
        begin(key, order);
    }

    @Test
    void expiredSessionSaysSoAndIsReplaced() {
        String key = fresh();
        ObjectNode order = checkout(Gateway.ADYEN_AUTOMATIC);
        order.putObject("provider_options")
                .put("expiresAt", Instant.now().minusSeconds(1).toString());

        assertThat(begin(key, order).path("next_action").toString()).isEqualTo("{\"type\":\"expired\"}");
        cancelHolder(order.without("provider_options"));
        String tomorrow = fresh();
        shop.payInBrowser(begin(tomorrow, order), VISA);

        assertThat(shop.settle("/v1/payments", tomorrow, order).path("state").asText())
                .isEqualTo("SUCCEEDED");
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    @Test
    void detailsGiveTheOutcomeOfAStripeCheckoutWithoutAWebhook() {
        JsonNode begun = begin(fresh(), checkout(Gateway.STRIPE));
        sandbox.webhooks().setEnabled(false);

        shop.payInBrowser(begun, DECLINED);
        JsonNode declined = shop.post(path(begun, "/details"), fresh(), "").json();
        shop.payInBrowser(begun, VISA);
        JsonNode paid = shop.post(path(begun, "/details"), fresh(), "").json();

        assertThat(declined.at("/operation/failure_code").asText()).isEqualTo("generic_decline");
        assertThat(declined.path("state").asText()).isEqualTo("CREATED");
        assertThat(paid.at("/operation/state").asText()).isEqualTo("SUCCEEDED");
        assertThat(paid.path("captured").asLong()).isEqualTo(5_000);
    }

    @ParameterizedTest
    @CsvSource({
        "ADYEN_AUTOMATIC, true, SUCCEEDED, 1",
        "ADYEN_MANUAL, true, SUCCEEDED, 1",
        "ADYEN_AUTOMATIC, false, FAILED, 0"
    })
    void detailsFinishAnAdyenRedirect(Gateway gateway, boolean approve, String outcome, int debits) {
        String key = fresh();
        ObjectNode order = order(gateway, "pm_sandbox_redirect");
        JsonNode waiting = redirected(key, order);
        String details = detailsFrom(answerBank(waiting, approve));
        assertThat(shop.debitsOf(order)).isEmpty();

        sandbox.faults().forceNext(Fault.LOST_REPLY);
        JsonNode finished = shop.settle(path(waiting, "/details"), fresh(), details);
        JsonNode reloaded = shop.settle(path(waiting, "/details"), fresh(), details);

        assertThat(List.of(finished, reloaded, shop.settle("/v1/payments", key, order)))
                .extracting(answer -> answer.at("/operation/state").asText())
                .containsOnly(outcome);
        assertThat(shop.debitsOf(order)).hasSize(debits);
    }

    @Test
    void stepThatLeadsToAnotherGivesItsAction() {
        String key = fresh();
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_native_3ds");
        JsonNode fingerprint = begin(key, order);
        String details = "{\"details\": {\"threeDSResult\": " + fingerprint.at("/next_action/token") + "}}";
        sandbox.webhooks().setEnabled(false);

        Http.Answer challenge = shop.post(path(fingerprint, "/details"), fresh(), details);
        assertThat(challenge.status()).isEqualTo(202);
        assertThat(challenge.json().at("/next_action/subtype").asText()).isEqualTo("challenge");
        assertThat(begin(key, order).path("next_action"))
                .isEqualTo(challenge.json().path("next_action"));

        Http.Answer paid = shop.post(path(fingerprint, "/details"), fresh(), details);
        assertThat(paid.status()).isEqualTo(201);
        assertThat(paid.json().path("captured").asLong()).isEqualTo(5_000);
    }

    @Test
    void detailsOfACheaperOrderPayNothingOfThisOne() {
        JsonNode dear = redirected(fresh(), order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_redirect"));
        JsonNode cheap = redirected(
                fresh(), order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_redirect").put("amount", 100));

        Http.Answer refused = shop.post(path(dear, "/details"), fresh(), detailsFrom(answerBank(cheap, true)));
        shop.awaitWebhooks();

        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.json().path("provider_code").asText()).isEqualTo("details_of_another_payment");
        assertThat(refused.body()).contains("may have completed").doesNotContain("Nothing happened");
        assertThat(semel.get(path(dear, "")).path("state").asText()).isEqualTo("PROCESSING");
        assertThat(shop.post(path(dear, "/details"), fresh(), "")
                        .json()
                        .path("field")
                        .asText())
                .isEqualTo("details");
    }

    @Test
    void detailsOfACancelledPaymentThatReachAdyenThroughAnotherLeaveTheBooksRight() {
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_redirect");
        JsonNode cancelled = redirected(fresh(), order);
        String details = detailsFrom(answerBank(cancelled, true));
        cancelHolder(order);
        JsonNode other = redirected(fresh(), order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_redirect"));

        Http.Answer refused = shop.post(path(other, "/details"), fresh(), details);
        shop.awaitWebhooks();

        assertThat(refused.status()).isEqualTo(400);
        assertThat(semel.get(path(other, "")).path("state").asText()).isEqualTo("PROCESSING");
        assertThat(shop.debitsOf(order)).isEmpty();
        assertThat(semel.get(path(cancelled, "")).path("state").asText()).isEqualTo("CANCELED");
    }

    @Test
    void withdrawnCheckoutThatIsCompletedThroughAnotherPaymentIsRefunded() {
        ObjectNode order = checkout(Gateway.ADYEN_AUTOMATIC);
        JsonNode withdrawn = begin(fresh(), order);
        String details = detailsFrom(shop.answerBank(shop.payInBrowser(withdrawn, "pm_sandbox_redirect"), true));
        cancelHolder(order);
        JsonNode other = redirected(fresh(), order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_redirect"));
        assertThat(shop.debitsOf(order)).isEmpty();

        Http.Answer refused = shop.post(path(other, "/details"), fresh(), details);

        assertThat(refused.json().path("provider_code").asText()).isEqualTo("details_of_another_payment");
        JsonNode ended = soon().until(
                        () -> semel.get(path(withdrawn, "")),
                        payment -> payment.path("state").asText().equals("REFUNDED"));
        assertThat(sandbox.books()
                        .payment(ended.path("provider_id").asText())
                        .orElseThrow()
                        .state())
                .isEqualTo("REFUNDED");
        assertThat(semel.get(path(other, "")).path("state").asText()).isEqualTo("PROCESSING");
    }

    @Test
    void detailsAreNotSentForAPaymentThatWasCancelled() {
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_redirect");
        JsonNode waiting = redirected(fresh(), order);
        String details = detailsFrom(answerBank(waiting, true));
        cancelHolder(order);
        Map<String, Long> calls = sandbox.calls();

        JsonNode answer = shop.settle(path(waiting, "/details"), fresh(), details);

        assertThat(answer.at("/operation/failure_code").asText()).isEqualTo("canceled");
        assertThat(sandbox.calls().get("POST /v72/payments/details"))
                .isEqualTo(calls.get("POST /v72/payments/details"));
    }

    @ParameterizedTest
    @EnumSource(names = {"STRIPE", "ADYEN_AUTOMATIC"})
    void optionsReachTheProviderAndArePartOfTheRequest(Gateway gateway) {
        String key = fresh();
        ObjectNode order = order(gateway, VISA);
        order.withObject("/provider_options/metadata").put("cart", "a&b=c").put("ean", "4006381333931");
        JsonNode paid = shop.settle("/v1/payments", key, order);

        assertThat(shop.debitsOf(order).get(0).metadata())
                .containsEntry("cart", "a&b=c")
                .containsKey("order_id");
        order.withObject("/provider_options")
                .putObject("metadata")
                .put("ean", "4006381333931")
                .put("cart", "a&b=c");
        assertThat(shop.pay(key, order).json())
                .as("the order of fields does not count")
                .isEqualTo(paid);
        order.withObject("/provider_options/metadata").put("cart", "other");
        assertThat(shop.pay(key, order).json().path("fields").toString()).isEqualTo("[\"provider_options\"]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"confirm": false}                                              | payment_method
            {"payment_method": null}                                        | payment_method
            {"confirm": false, "payment_method": null, "off_session": true} | off_session
            {"provider_options": []}                                        | provider_options
            {"provider_options": {"metadata": {"a": "4242 4242 4242 4242"}}} | provider_options
            {"provider_options": {"amount": 1}}                             | provider_options.amount
            """)
    void wrongRequestIsRefusedAndLeavesItsKeyFree(String changes, String field) {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);

        Http.Answer refused = shop.pay(key, order.deepCopy().setAll(Json.read(changes, ObjectNode.class)));

        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.json().path("field").asText()).isEqualTo(field);
        assertThat(refused.body()).doesNotContain("4242");
        assertThat(shop.pay(key, order).status()).isEqualTo(201);
    }

    @Test
    void anotherMerchantGetsNeitherTheCheckoutNorItsSecret() {
        String key = fresh();
        ObjectNode order = checkout(Gateway.STRIPE);
        JsonNode begun = begin(key, order);
        Map<String, String> rival =
                Map.of("Authorization", "Bearer " + Installation.OTHER_API_KEY, "Idempotency-Key", key);

        assertThat(Http.post(semel.apiPort(), "/v1/payments", rival, order.toString())
                        .status())
                .isEqualTo(400);
        assertThat(Http.post(semel.apiPort(), path(begun, "/details"), rival, "")
                        .status())
                .isEqualTo(404);
    }
}
