package dev.semel.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadMaskingTest {
    private static JsonNode masked(String json) {
        return Json.read(PayloadMasking.of(json.getBytes(UTF_8)).orElseThrow(), JsonNode.class);
    }

    @Test
    void stripeEventKeepsItsMoneyAndLosesItsPeople() {
        JsonNode event = masked("""
                {"id": "evt_1", "type": "charge.succeeded", "data": {"object": {
                  "id": "ch_1", "amount": 5000, "currency": "eur", "failure_code": null,
                  "receipt_email": "private@example.com", "client_secret": "private", "added_next_year": "private",
                  "billing_details": {"name": "private"},
                  "payment_method_details": {"type": "private", "card": {"last4": "private"}},
                  "metadata": {"id": "private", "private": "1"},
                  "refunds": {"data": [{"id": "re_1", "amount": 100, "description": "private"}]}}}}
                """);

        assertThat(event.toString()).doesNotContain("private");
        assertThat(event.at("/data/object/amount").asLong()).isEqualTo(5_000);
        assertThat(event.at("/data/object/refunds/data/0/id").asText()).isEqualTo("re_1");
        assertThat(event.at("/data/object/failure_code").isNull()).isTrue();
        assertThat(event.at("/data/object/billing_details").asText()).isEqualTo(PayloadMasking.HIDDEN);
    }

    @Test
    void adyenItemKeepsItsReferencesAndLosesItsCard() {
        JsonNode item = masked("""
                {"pspReference": "8835511210681145", "eventCode": "AUTHORISATION", "amount": {"value": 1000, "currency": "EUR"},
                 "reason": "123456:private:03/2030",
                 "additionalData": {"cardSummary": "private", "expiryDate": "private", "hmacSignature": "private", "shopperEmail": "private"}}
                """);

        assertThat(item.toString()).doesNotContain("private").contains("8835511210681145", "AUTHORISATION");
        assertThat(item.at("/amount/value").asLong()).isEqualTo(1_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"reference\": \"4242424242424242\"}",
                "{\"reference\": \"4242 4242 4242 4242\"}",
                "{\"id\": 4242424242424242}",
                "{\"order_id\": \"4242@example.com\"}",
                "{\"4242@example.com\": 1}",
                "{\"card4242424242424242\": 1}",
                "[\"4242\"]",
                "{\"data\": [[\"4242\"]]}"
            })
    void addressOrCardNumberIsHiddenWhereverItIsPut(String json) {
        assertThat(masked(json).toString()).doesNotContain("4242");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "name=private", "\"private\"", "null", "{\"id\": 1} private"})
    void whatIsNoJsonObjectIsNotShown(String body) {
        assertThat(PayloadMasking.of(body.getBytes(UTF_8))).isEmpty();
    }

    @Test
    void deepNestingIsCutOff() {
        assertThat(PayloadMasking.of(("{\"data\":".repeat(900) + "1" + "}".repeat(900)).getBytes(UTF_8))
                        .orElseThrow())
                .hasSizeLessThan(1_000);
        assertThat(PayloadMasking.of(("[".repeat(900) + "1" + "]".repeat(900)).getBytes(UTF_8))
                        .orElseThrow())
                .hasSizeLessThan(1_000);
    }
}
