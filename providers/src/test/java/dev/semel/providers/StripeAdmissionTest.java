package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Endpoint.STRIPE_SECRET;
import static dev.semel.providers.Endpoint.refusedAs;
import static dev.semel.providers.StripeBodies.event;
import static dev.semel.providers.StripeBodies.intent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.providers.adapter.Adapter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StripeAdmissionTest {
    private static final String HEADER = "Stripe-Signature";

    private final Endpoint stripe = Endpoint.stripe();
    private final ObjectNode paid = event("payment_intent.succeeded", 0, intent("succeeded", 5000));
    private final byte[] body = Json.bytes(paid);

    @Test
    void anyChangedByteIsRefused() {
        Map<String, String> headers = stripe.sign(body).headers();
        for (int i = 0; i < body.length; i++) {
            byte[] changed = body.clone();
            changed[i] ^= 1;
            assertThat(stripe.admit(new Request(headers, changed))).satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
        }
    }

    @ParameterizedTest
    @CsvSource({"5m, 300, 1", "5m, 300, -1", "10s, 10, 1", "10s, 10, -1"})
    void toleranceEndsExactlyAndBothWays(String setting, long seconds, long direction) {
        Endpoint endpoint = seconds == 300
                ? stripe
                : Endpoint.of("provider: stripe, mode: test, secrets: whsec_x, tolerance: " + setting);
        Adapter adapter = endpoint.source().adapter();

        assertThat(endpoint.events(adapter.sign(body, NOW.plusSeconds(direction * seconds))))
                .hasSize(1);
        assertThat(endpoint.admit(adapter.sign(body, NOW.plusSeconds(direction * (seconds + 1)))))
                .satisfies(refusedAs(Refusal.TIMESTAMP_OUT_OF_TOLERANCE));
    }

    @Test
    void anySecretMayHaveSigned() {
        Endpoint rotating = Endpoint.of("provider: stripe, mode: test, secrets: [whsec_new, " + STRIPE_SECRET + "]");

        assertThat(rotating.authentic(rotating.sign(body)).secret()).isEqualTo(1);
        assertThat(rotating.authentic(stripe.sign(body)).secret()).isEqualTo(2);
        assertThat(stripe.admit(rotating.sign(body))).satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
    }

    @Test
    void anySignatureMayMatch() {
        String good = stripe.sign(body).header(HEADER);
        String other = "v1=" + "0".repeat(64);

        for (String header : List.of(other + "," + good, good + "," + other, good + ",v0=ab,v1=short,flag")) {
            assertThat(stripe.events(new Request(Map.of("stripe-signature", header), body)))
                    .hasSize(1);
        }
    }

    @Test
    void missingAndMalformedHeadersAreToldApart() {
        String good = stripe.sign(body).header(HEADER);

        assertThat(stripe.admit(new Request(Map.of(), body))).satisfies(refusedAs(Refusal.MISSING_SIGNATURE));
        for (String header : List.of(
                "",
                good.replace("v1=", "v0="),
                good.replace("t=", "t=-"),
                good.replace("t=", "t=99999999999"),
                good + "0")) {
            assertThat(stripe.admit(new Request(Map.of(HEADER, header), body)))
                    .as(header)
                    .satisfies(refusedAs(Refusal.MALFORMED_SIGNATURE));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            card=4242                  | the body is not JSON
            {"id": "evt_1"} 4242       | the body is not JSON
            [4242]                     | the body is not a JSON object
            ''                         | the body is not a JSON object
            {"type": "4242"}           | id is missing
            {"id": 4242, "type": "a"}  | id is not text
            {"id": "evt_4242"}         | type is missing
            """)
    void authenticBodyThatCannotBeIdentifiedIsKept(String text, String cause) {
        Event event = stripe.events(stripe.sign(text.getBytes(UTF_8))).get(0);

        assertThat(event.unreadable()).isEqualTo(cause);
        assertThat(event.payload()).isEqualTo(text.getBytes(UTF_8));
        assertThat(stripe.events(stripe.sign(text.getBytes(UTF_8))).get(0).id()).isEqualTo(event.id());
        assertThat(stripe.events(stripe.sign((text + " ").getBytes(UTF_8)))
                        .get(0)
                        .id())
                .isNotEqualTo(event.id());
    }

    @Test
    void bodyNestedTooDeepIsKept() {
        String deep = "{\"id\":\"evt_1\",\"type\":\"a\",\"x\":" + "[".repeat(50_000) + "]".repeat(50_000) + "}";

        assertThat(stripe.events(stripe.sign(deep.getBytes(UTF_8))).get(0).unreadable())
                .contains("nested deeper than 100");
    }

    @Test
    void retryWithOtherBytesHasTheSameFingerprint() {
        Event first = stripe.identify(paid);
        byte[] retry =
                paid.deepCopy().put("pending_webhooks", 3).toPrettyString().getBytes(UTF_8);
        Event second = stripe.events(stripe.sign(retry)).get(0);

        assertThat(second.id()).isEqualTo(first.id());
        assertThat(second.subject()).isEqualTo("pi_1");
        assertThat(second.fingerprint()).isEqualTo(first.fingerprint());
    }

    @ParameterizedTest
    @CsvSource({"amount, 5001", "amount_received, 4999", "currency, \"usd\"", "status, \"canceled\"", "id, \"pi_2\""})
    void sameIdWithAnotherMeaningConflicts(String field, String json) {
        ObjectNode changed = intent("succeeded", 5000).set(field, Json.read(json, JsonNode.class));
        Event first = stripe.identify(paid);
        Event second = stripe.identify(event("payment_intent.succeeded", 0, changed));

        assertThat(second.id()).isEqualTo(first.id());
        assertThat(second.fingerprint().conflictsWith(first.fingerprint())).isTrue();
    }
}
