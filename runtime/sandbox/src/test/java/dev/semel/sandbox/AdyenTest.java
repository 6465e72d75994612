package dev.semel.sandbox;

import static dev.semel.sandbox.Gateway.ADYEN_AUTOMATIC;
import static dev.semel.sandbox.Gateway.ADYEN_MANUAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdyenTest extends ShopTestBase {
    @ParameterizedTest
    @CsvSource({
        "pm_card_visa, Authorised, true, SUCCEEDED",
        "pm_card_chargeDeclined, Refused, false, FAILED",
        "pm_sandbox_processing, Received, true, SUCCEEDED"
    })
    void theCardDecidesTheResult(String card, String resultCode, String success, String state) throws Exception {
        Shop.Answer answer = shop.pay(ADYEN_AUTOMATIC, "A", card);

        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.at("/resultCode")).isEqualTo(resultCode);
        assertThat(shop.takeAdyenOutcomes()).containsExactly("AUTHORISATION " + success);
        assertThat(shop.onlyPayment())
                .extracting(Paid::providerId, Paid::orderId, Paid::state)
                .containsExactly(answer.at("/pspReference"), "A", state);
    }

    @Test
    void aModificationsWebhookCarriesItsOwnReference() throws Exception {
        ObjectNode request = Shop.adyenPayment("A", "pm_card_visa");
        request.putObject("additionalData").put("manualCapture", "true");
        request.putObject("metadata").put("order_id", "order-9");
        String psp = shop.post(ADYEN_AUTOMATIC, "/v72/payments", "pay", request.toString())
                .at("/pspReference");
        assertThat(shop.takeAdyenItems()
                        .get(0)
                        .at("/additionalData/metadata.order_id")
                        .asText())
                .isEqualTo("order-9");

        Shop.Answer capture = modify(ADYEN_AUTOMATIC, psp, "captures", "capture-1", 3000);

        assertThat(capture.status()).isEqualTo(201);
        assertThat(capture.at("/status")).isEqualTo("received");
        JsonNode item = shop.takeAdyenItems().get(0);
        assertThat(Stream.of("/eventCode", "/pspReference", "/originalReference", "/merchantReference", "/amount/value")
                        .map(field -> item.at(field).asText()))
                .containsExactly("CAPTURE", capture.at("/pspReference"), psp, "capture-1", "3000");
        assertThat(item.at("/additionalData/hmacSignature").asText()).hasSize(44);
        assertThat(shop.onlyPayment()).isEqualTo(new Paid(psp, "order-9", "SUCCEEDED", "EUR", 3000, 0, 0));
    }

    @Test
    void impossibleModificationsAreReceivedAndThenFail() throws Exception {
        String psp = shop.pay(ADYEN_MANUAL, "A", "pm_card_visa").at("/pspReference");

        assertThat(modify(ADYEN_MANUAL, psp, "refunds", "too-early", 100).status())
                .isEqualTo(201);
        modify(ADYEN_MANUAL, psp, "captures", "capture", 3000);
        modify(ADYEN_MANUAL, psp, "captures", "released", 2000);
        modify(ADYEN_MANUAL, psp, "cancels", "too-late", 5000);
        modify(ADYEN_MANUAL, psp, "refunds", "refund", 2000);
        modify(ADYEN_MANUAL, psp, "refunds", "too-much", 1001);

        assertThat(shop.takeAdyenOutcomes())
                .containsExactlyInAnyOrder(
                        "AUTHORISATION true",
                        "REFUND false",
                        "CAPTURE true",
                        "CAPTURE false",
                        "CANCELLATION false",
                        "REFUND true",
                        "REFUND false");
        assertThat(shop.onlyPayment()).isEqualTo(new Paid(psp, "A", "PARTIALLY_REFUNDED", "EUR", 3000, 2000, 0));
        assertThat(sandbox.books().refunds())
                .extracting(BalanceMovement::reference)
                .containsExactly("refund");
    }

    @Test
    void aHoldCanBeAbandonedByItsReferenceForADay() throws Exception {
        shop.pay(ADYEN_MANUAL, "old", "pm_card_visa");
        shop.clock.advance(Duration.ofHours(24));
        shop.pay(ADYEN_MANUAL, "new", "pm_card_visa");
        shop.takeWebhooks();

        for (String reference : List.of("old", "new", "unknown")) {
            shop.post(
                    ADYEN_MANUAL,
                    "/v72/cancels",
                    "cancel-" + reference,
                    SandboxJson.object()
                            .put("merchantAccount", "Shop")
                            .put("paymentReference", reference)
                            .toString());
        }

        assertThat(shop.takeAdyenOutcomes())
                .containsExactlyInAnyOrder("TECHNICAL_CANCEL false", "TECHNICAL_CANCEL true", "TECHNICAL_CANCEL false");
        assertThat(sandbox.books().payments()).extracting(Paid::state).containsExactly("AUTHORIZED", "CANCELED");
    }

    @ParameterizedTest
    @CsvSource({
        "ADYEN_MANUAL, cancels, pm_card_visa, CANCELLATION, CANCELED",
        "ADYEN_MANUAL, reversals, pm_card_visa, CANCEL_OR_REFUND, CANCELED",
        "ADYEN_AUTOMATIC, reversals, pm_card_visa, CANCEL_OR_REFUND, REFUNDED",
        "ADYEN_MANUAL, captures, pm_sandbox_capture_fails_later, CAPTURE_FAILED, AUTHORIZED",
        "ADYEN_MANUAL, captures, pm_card_createDispute, CHARGEBACK, SUCCEEDED",
        "ADYEN_AUTOMATIC, refunds, pm_sandbox_refund_fails_later, REFUND_FAILED, SUCCEEDED",
        "ADYEN_AUTOMATIC, refunds, pm_sandbox_refund_pending, REFUND, REFUNDED"
    })
    void webhooksAndBooksAgreeOnHowAModificationEnds(
            Gateway gateway, String action, String card, String eventCode, String state) throws Exception {
        modify(gateway, shop.pay(gateway, "A", card).at("/pspReference"), action, "change", 5000);

        assertThat(shop.takeAdyenOutcomes()).contains(eventCode + " true");
        assertThat(shop.onlyPayment().state()).isEqualTo(state);
    }

    @Test
    void aRedirectIsSettledByTheShopper() throws Exception {
        Shop.Answer answer = shop.pay(ADYEN_AUTOMATIC, "A", "pm_card_authenticationRequired");
        assertThat(answer.at("/resultCode")).isEqualTo("RedirectShopper");
        assertThat(shop.onlyPayment().state()).isEqualTo("PROCESSING");

        shop.send(HttpRequest.newBuilder(URI.create(answer.at("/action/url"))));

        assertThat(shop.takeAdyenOutcomes()).containsExactly("AUTHORISATION true");
    }

    @Test
    void badRequestsAreRefusedAtOnce() throws Exception {
        String psp = shop.pay(ADYEN_MANUAL, "A", "pm_card_visa").at("/pspReference");

        assertThat(shop.post(Gateway.STRIPE, "/v72/payments", "k", "{}").status())
                .isEqualTo(401);
        assertThat(shop.post(ADYEN_MANUAL, "/v72/payments", "k", "not json").status())
                .isEqualTo(400);
        assertThat(shop.pay(ADYEN_MANUAL, "k".repeat(65), "pm_card_visa").status())
                .isEqualTo(422);
        assertThat(shop.pay(ADYEN_MANUAL, "k", "pm_unknown").at("/errorCode")).isEqualTo("800");
        assertThat(modify(ADYEN_MANUAL, psp, "captures", "k", -1).at("/errorCode"))
                .isEqualTo("137");
        assertThat(modify(ADYEN_AUTOMATIC, psp, "captures", "k", 1).at("/errorCode"))
                .isEqualTo("167");
        assertThat(shop.onlyPayment().state()).isEqualTo("AUTHORIZED");
    }

    private Shop.Answer modify(Gateway gateway, String psp, String action, String reference, long amount)
            throws Exception {
        return shop.post(
                gateway,
                "/v72/payments/" + psp + "/" + action,
                reference,
                Shop.adyenBody(reference, amount).toString());
    }
}
