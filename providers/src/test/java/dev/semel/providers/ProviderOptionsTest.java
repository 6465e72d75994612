package dev.semel.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.config.ConfigFile;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Instruction;
import dev.semel.providers.source.Sources;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fields are named as in Stripe's and Adyen's API references. */
class ProviderOptionsTest {

    private static final Sources SOURCES =
            ConfigFile.parse("semel.yaml", """
            sources:
              stripe: {merchant: shop, provider: stripe, mode: test, secrets: whsec_1, order-metadata-key: cart,
                       api: {key: sk_test_0123456789abcdef, url: "http://127.0.0.1:1"}}
              adyen: {merchant: shop, provider: adyen, mode: test, capture: manual, secrets: 00112233445566778899AABBCCDDEEFF,
                      api: {key: key-0123456789abcdef, url: "http://127.0.0.1:1"}}
            """, Map.of(), root -> Sources.read(root, Set.of("shop")));

    private static String body(String source, OperationKind kind, String options) {
        Instruction.Charge charge = new Instruction.Charge("A-17", "pm_1", null, null, false);
        Instruction instruction = kind.makesPayment()
                ? new Instruction("op", kind, 500, "EUR", null, null, charge, null, options, null)
                : new Instruction("op", kind, 500, "EUR", null, "pi_1", null, null, options, null);
        return SOURCES.require(source)
                .adapter()
                .api()
                .orElseThrow()
                .prepare(instruction)
                .body();
    }

    @Test
    void stripeGetsNestedFieldsAsAFormBesideSemelsOwn() {
        String form = body("stripe", OperationKind.PAYMENT, """
                {"metadata": {"order_id": "free"}, "setup_future_usage": "off_session", "allowed_payment_method_types": ["card"],
                 "transfer_data": {"destination": "acct_1", "amount": 400}, "description": null,
                 "amount_details": {"line_items": [{"product_name": "Tea", "quantity": 2}]}}""");

        assertThat(URLDecoder.decode(form, UTF_8).split("&", -1))
                .containsExactlyInAnyOrder(
                        "amount=500",
                        "currency=eur",
                        "confirm=true",
                        "payment_method=pm_1",
                        "metadata[cart]=A-17",
                        "metadata[semel_operation]=op",
                        "metadata[order_id]=free",
                        "setup_future_usage=off_session",
                        "allowed_payment_method_types[0]=card",
                        "transfer_data[destination]=acct_1",
                        "transfer_data[amount]=400",
                        "amount_details[line_items][0][product_name]=Tea",
                        "amount_details[line_items][0][quantity]=2");
    }

    @Test
    void adyenGetsThemMergedAndTheyReplaceSemelsDefaults() {
        JsonNode request = Json.read(body("adyen", OperationKind.AUTHORIZATION, """
                {"additionalData": {"riskdata.x": "1"}, "paymentMethod": {"type": "sepadirectdebit"},
                 "recurringProcessingModel": "Subscription", "splits": [{"amount": {"value": 400}, "reference": "s1"}]}"""), JsonNode.class);

        assertThat(request.path("additionalData").toString())
                .isEqualTo("{\"riskdata.x\":\"1\",\"manualCapture\":\"true\"}");
        assertThat(request.path("paymentMethod").toString())
                .isEqualTo("{\"type\":\"sepadirectdebit\",\"storedPaymentMethodId\":\"pm_1\"}");
        assertThat(request.path("recurringProcessingModel").asText()).isEqualTo("Subscription");
        assertThat(request.at("/splits/0/amount/value").asLong()).isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stripe | PAYMENT | {"Amount": 1}                                                     | .amount
            stripe | PAYMENT | {"currency": "usd"}                                               | .currency
            stripe | PAYMENT | {"confirm": false}                                                | .confirm
            stripe | PAYMENT | {"capture_method": "manual"}                                      | .capture_method
            stripe | PAYMENT | {"payment_method_options": {"card": {"capture_method": "manual"}}} | .payment_method_options.card.capture_method
            stripe | PAYMENT | {"metadata": {"cart": "B-1"}}                                     | .metadata.cart
            stripe | PAYMENT | {"metadata": ""}                                                  | .metadata
            stripe | PAYMENT | {"metadata[semel_operation]": "x"}                                |
            stripe | PAYMENT | {"payment_method_data": {"type": "card"}}                         | .payment_method_data
            stripe | CAPTURE | {"amount_to_capture": 1}                                          | .amount_to_capture
            stripe | CAPTURE | {"final_capture": false}                                          | .final_capture
            stripe | CAPTURE | {"metadata": {"semel_operation": ""}}                             | .metadata.semel_operation
            stripe | REFUND  | {"charge": "ch_other"}                                            | .charge
            adyen  | PAYMENT | {"amount": {"value": 1}}                                          | .amount
            adyen  | PAYMENT | {"merchantAccount": "Other"}                                      | .merchantAccount
            adyen  | PAYMENT | {"captureDelayHours": 48}                                         | .captureDelayHours
            adyen  | PAYMENT | {"additionalData": {"manualCapture": "true"}}                     | .additionalData.manualCapture
            adyen  | PAYMENT | {"additionalData": {"allowPartialAuth": "true"}}                  | .additionalData.allowPartialAuth
            adyen  | PAYMENT | {"authenticationData": {"authenticationOnly": true}}              | .authenticationData.authenticationOnly
            adyen  | PAYMENT | {"metadata": []}                                                  | .metadata
            adyen  | PAYMENT | {"paymentMethod": {"number": "1"}}                                | .paymentMethod.number
            adyen  | PAYMENT | {"paymentMethod": {"encryptedCardNumber": "x"}}                   | .paymentMethod.encryptedCardNumber
            adyen  | PAYMENT | {"paymentMethod": {"encryptedSecurityCode": "x"}}                 | .paymentMethod.encryptedSecurityCode
            adyen  | PAYMENT | {"additionalData": {"card.encrypted.json": "x"}}                  | .additionalData.card.encrypted.json
            adyen  | REFUND  | {"reference": "mine"}                                             | .reference
            """)
    void fieldThatWouldChangeWhatSemelBooksIsRefusedByName(
            String source, OperationKind kind, String options, String path) {
        assertThatExceptionOfType(UnsupportedException.class)
                .isThrownBy(() -> body(source, kind, options))
                .extracting(UnsupportedException::field)
                .isEqualTo("provider_options" + (path == null ? "" : path));
    }

    @Test
    void clientSecretIsRemovedOnlyFromEventsOfSemelsOwnPayments() {
        String event = """
                {"id": "evt_1", "type": "payment_intent.requires_action", "data": {"object": {"id": "pi_1", "object": "payment_intent",
                  "client_secret": "pi_1_secret_abc", "description": "Thé", "metadata": {"%s": "x"},
                  "next_action": {"redirect_to_url": {"url": "https://bank.example/?payment_intent_client_secret=pi_1_secret_abc"}}}}}""";
        UnaryOperator<String> stored = body -> new String(
                SOURCES.require("stripe")
                        .adapter()
                        .identify(new Request(Map.of(), body.getBytes(UTF_8)))
                        .get(0)
                        .payload(),
                UTF_8);

        assertThat(stored.apply(event.formatted("other"))).isEqualTo(event.formatted("other"));
        assertThat(stored.apply(event.formatted("semel_operation")))
                .isEqualTo(event.formatted("semel_operation").replace("pi_1_secret_abc", "redacted"));
    }
}
