package dev.semel.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.Fact;
import dev.semel.core.OperationKind;
import dev.semel.core.Reading;
import dev.semel.core.operation.Reply;
import dev.semel.providers.api.ProviderApi;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each documented error proves, for every kind of call. */
class ProviderErrorsTest {
    @AutoClose
    private static final StubProvider provider = new StubProvider();

    private static final ProviderApi STRIPE =
            provider.adapter("stripe", "30s").api().orElseThrow();
    private static final ProviderApi ADYEN =
            provider.adapter("adyen", "30s").api().orElseThrow();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            402 | card_error            | card_declined                   |                           | declined
            402 | card_error            | authentication_required         |                           | declined
            402 | card_error            | processing_error                | Idempotent-Replayed=true  | declined for the key
            400 | invalid_request_error | parameter_missing               |                           | refused
            400 | invalid_request_error | amount_too_large                | Stripe-Should-Retry=false | refused
            400 | invalid_request_error | payment_intent_unexpected_state |                           | refused
            400 | invalid_request_error | charge_already_refunded         | Idempotent-Replayed=true  | refused for the key
            400 | invalid_request_error | charge_expired_for_capture      |                           | refused
            400 | invalid_request_error | balance_insufficient            |                           | refused
            404 | invalid_request_error | resource_missing                |                           | refused
            400 | invalid_request_error | rate_limit                      |                           | not run
            429 | invalid_request_error | rate_limit                      |                           | not run
            429 | invalid_request_error | lock_timeout                    | Stripe-Should-Retry=true  | not run
            401 | invalid_request_error | api_key_expired                 |                           | needs an operator
            403 | invalid_request_error | account_invalid                 |                           | needs an operator
            400 | invalid_request_error | token_in_use                    |                           | unknown
            400 | invalid_request_error | parameter_missing               | Stripe-Should-Retry=true  | unknown
            400 | api_error             |                                 |                           | unknown
            400 | type_of_the_future    |                                 |                           | unknown
            409 | invalid_request_error | idempotency_key_in_use          |                           | unknown
            424 | api_error             |                                 |                           | unknown
            500 | api_error             |                                 |                           | unknown
            503 | api_error             |                                 | Stripe-Should-Retry=true  | unknown
            500 | api_error             |                                 | Stripe-Should-Retry=false | unknown for good
            400 | idempotency_error     |                                 |                           | unknown for good
            302 |                       |                                 | Location=/elsewhere       | unknown
            400 |                       |                                 |                           | unknown
            404 |                       |                                 |                           | unknown
            502 |                       |                                 |                           | unknown
            """)
    void stripe(int status, String type, String code, String header, String proves) {
        ObjectNode error = Json.object().put("type", type).put("code", code);
        check(STRIPE, status, type == null ? null : Json.object().set("error", error), header, proves);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | validation    | 702   |                       | refused
            404 | validation    | 000   |                       | refused
            422 | validation    | 137   |                       | refused
            422 | validation    | 167   |                       | refused
            422 | validation    | 800   | transient-error=false | refused
            500 | configuration | 905   |                       | refused
            500 | configuration | 905_1 | transient-error=false | refused
            500 |               | 905_3 |                       | refused
            500 | configuration | 907   |                       | refused
            500 | validation    | 906   |                       | refused
            429 | security      | 705   |                       | not run
            401 | security      | 000   |                       | needs an operator
            403 | security      | 010   |                       | needs an operator
            403 | security      | 901   |                       | needs an operator
            409 | validation    | 704   |                       | unknown
            422 | validation    | 704   | transient-error=false | unknown
            503 | internal      | 703   | transient-error=true  | unknown
            422 | validation    | 137   | transient-error=true  | unknown
            500 | configuration | 905   | transient-error=true  | unknown
            500 | internal      | 905   |                       | unknown
            500 | internal      | 903   |                       | unknown
            422 | internal      | 904   |                       | unknown
            500 | internal      | 903   | transient-error=false | unknown for good
            404 |               |       |                       | unknown
            408 |               |       |                       | unknown
            422 |               |       |                       | unknown
            504 |               |       |                       | unknown
            """)
    void adyen(int status, String type, String code, String header, String proves) {
        ObjectNode error =
                Json.object().put("status", status).put("errorType", type).put("errorCode", code);
        check(ADYEN, status, code == null ? null : error, header, proves);
    }

    @Test
    void stripeRefundBelongsToItsCallThoughTheReplyEchoesNothing() {
        provider.will(StubProvider.answer(200, """
                {"id": "re_1", "object": "refund", "status": "succeeded", "amount": 500, "currency": "eur"}"""));

        Reply.Answered reply = (Reply.Answered) StubProvider.send(STRIPE, OperationKind.REFUND);

        Reading.AboutPayment reading = reply.findings().get(0).reading();
        assertThat(reading.subject().id()).isEqualTo("pi_1");
        assertThat(reading.facts())
                .singleElement()
                .isInstanceOfSatisfying(
                        Fact.Refund.class,
                        refund -> assertThat(refund.operation()).isEqualTo(OperationKind.REFUND.id("test")));
    }

    private static void check(ProviderApi api, int status, ObjectNode body, String header, String proves) {
        provider.will(StubProvider.answer(
                status,
                header == null ? Map.of() : Map.of(header.replaceFirst("=.*", ""), header.replaceFirst(".*=", "")),
                body == null ? "<html>A proxy's page</html>".getBytes(UTF_8) : Json.bytes(body)));
        for (OperationKind kind : OperationKind.values()) {
            // At Stripe a shopper's step is only a read, so no failure of it can have had an effect.
            boolean onlyReads = api.equals(STRIPE) && kind == OperationKind.DETAILS;
            assertThat(meaning(StubProvider.send(api, kind)))
                    .as(kind.toString())
                    .isEqualTo(onlyReads ? "not run" : proves);
        }
    }

    private static String meaning(Reply reply) {
        if (reply instanceof Reply.Answered answered) {
            return (answered.failure() == null ? "ran" : "declined") + (answered.replayed() ? " for the key" : "");
        }
        if (reply instanceof Reply.Rejected rejected) {
            return rejected.replayed() ? "refused for the key" : "refused";
        }
        if (reply instanceof Reply.NotRun notRun) {
            return notRun.needsOperator() ? "needs an operator" : "not run";
        }
        return ((Reply.Unknown) reply).resendable() ? "unknown" : "unknown for good";
    }
}
