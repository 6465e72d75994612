package dev.semel.api;

import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static dev.semel.testing.Merchant.path;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import dev.semel.testing.TestLog;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests that are malformed, or concern another merchant's payment. */
class RefusedWritesTest extends ApiTestBase {
    @Test
    void merchantNeitherSeesNorTouchesAnothersPaymentsOrKeys() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);
        JsonNode payment = shop.pay(key, order).json();
        Map<String, String> rival =
                Map.of("Authorization", "Bearer " + Installation.OTHER_API_KEY, "Idempotency-Key", key);

        assertThat(Http.post(semel.apiPort(), "/v1/payments", rival, order.toString())
                        .json()
                        .path("field")
                        .asText())
                .isEqualTo("source");
        assertThat(Http.post(semel.apiPort(), path(payment, "/refunds"), rival, "")
                        .status())
                .isEqualTo(404);
        assertThat(semel.get(path(payment, ""), Installation.OTHER_API_KEY).status())
                .isEqualTo(404);
        assertThat(Http.post(semel.apiPort(), "/v1/payments", Map.of("Idempotency-Key", key), order.toString())
                        .status())
                .isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "amount | 0",
                "amount | -5",
                "amount | 12.5",
                "amount | \"500\"",
                "amount | 99999999999999999999",
                "amount | null",
                "currency | \"EURO\"",
                "currency | \"XAU\"",
                "currency | 978",
                "order_id | \" \"",
                "order_id | \"a\\u0000b\"",
                "source | \"nowhere\"",
                "capture | \"no\"",
                "amout | 5",
                "payment_method | \"4242424242424242\"",
                "payment_method | \"4242 4242 4242 4242\"",
                "payment_method | \"pm_4242-4242-4242-4242\"",
                "payment_method | \"4242424242424242-123\"",
                "payment_method | \"12-30-4242424242424242\"",
                "payment_method | {\"number\": \"4242424242424242\"}",
                "return_url | \"back\""
            })
    void badFieldIsNamedAndNeverQuoted(String field, String value) {
        String body = order(Gateway.ADYEN_AUTOMATIC, VISA)
                .put(field, "VALUE")
                .toString()
                .replace("\"VALUE\"", value);

        Http.Answer answer = shop.pay(fresh(), body);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.json().path("field").asText()).isEqualTo(field);
        assertThat(answer.body() + TestLog.text()).doesNotContain("4242424242424242", "4242 4242");
    }

    @Test
    void invalidRequestUnderAUsedKeyIsNotToldThatTheKeyIsFree() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);
        shop.settle("/v1/payments", key, order);

        Http.Answer answer = shop.pay(key, order.put("source", "its-former-name"));

        assertThat(answer.status()).isEqualTo(422);
        assertThat(answer.body()).contains("key_reused", "source is not one of your sources");
    }

    @Test
    void keyAndBodyMustBeWellFormed() {
        ObjectNode order = order(Gateway.STRIPE, VISA);
        assertThat(Http.post(
                                semel.apiPort(),
                                "/v1/payments",
                                Map.of("Authorization", "Bearer " + Installation.API_KEY),
                                order.toString())
                        .json()
                        .path("field")
                        .asText())
                .isEqualTo("Idempotency-Key");
        assertThat(List.of("k".repeat(256), "\"\"", "\"open", "\"a\"b\""))
                .allMatch(key -> shop.pay(key, order).status() == 400);
        assertThat(List.of("[]", "{", "{\"amount\": 1, \"amount\": 2}", "[".repeat(5_000), order + "x"))
                .allMatch(body ->
                        shop.pay(fresh(), body).json().path("field").asText().equals("body"));
        assertThat(shop.pay("k".repeat(255), order).status()).isEqualTo(201);
    }
}
