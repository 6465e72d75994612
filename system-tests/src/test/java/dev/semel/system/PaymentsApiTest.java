package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static dev.semel.system.rig.Shop.fresh;
import static dev.semel.system.rig.Shop.order;
import static dev.semel.system.rig.Shop.path;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Where the payments API meets the operator: cases, commands and the OpenAPI description. */
class PaymentsApiTest {
    private static final String VISA = "pm_card_visa";

    private static Shop shop;
    private static Deployment semel;
    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        shop = Shop.of(Deployment.onSharedServers(), Sandbox.builder().seed(3));
        semel = shop.semel();
        sandbox = shop.sandbox();
        Stream.of(Gateway.values())
                .forEach(gateway -> semel.section("/sources/" + Deployment.sourceOf(gateway))
                        .put("start", "2020-01-01"));
        semel.start();
    }

    @AfterEach
    void endFaults() {
        sandbox.faults().clear();
        sandbox.webhooks().setEnabled(true);
    }

    @AfterAll
    static void stop() {
        try {
            semel.assertWhole();
        } finally {
            shop.close();
        }
    }

    @Test
    void unknownPastItsKeysLifetimeIsNeverResentAndBecomesACaseForAnOperator() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, "pm_sandbox_error_without_effect");
        JsonNode payment = shop.pay(key, order).json();
        String id = payment.path("id").asText();
        long posts = sandbox.calls().get("POST /v1/payment_intents");

        semel.sql(sql -> sql.update(
                        "UPDATE operations SET created_at = now() - interval '25 hours', resendable = true, next_at = now() WHERE payment_id = ?",
                        id)
                + sql.update("UPDATE idempotency_keys SET claimed_at = now() - interval '8 days' WHERE key = ?", key));
        JsonNode found = soon().until(
                        () -> semel.all("/admin/cases?state=open&kind=unresolved_payment"), cases -> cases.size() == 1)
                .get(0);

        assertThat(found.path("payment_id").asText()).isEqualTo(id);
        assertThat(semel.get(path(payment, "")).path("state").asText()).isEqualTo("UNKNOWN");
        assertThat(semel.get(path(payment, "/history")).path("operations").toString())
                .contains("found nothing");
        assertThat(sandbox.calls().get("POST /v1/payment_intents")).isEqualTo(posts);
        soon().until(() -> semel.metric("semel_unknown_oldest_age_seconds") > 86_400);
        assertThat(shop.pay(key, order.deepCopy().put("amount", 1)).status())
                .as("an unresolved key is kept")
                .isEqualTo(422);

        Program.Result resolved = semel.run(
                "cases",
                "resolve",
                found.path("id").asText(),
                "--outcome",
                "failed",
                "--reason",
                "Stripe has no such payment");

        assertThat(resolved.out()).as(resolved.error()).contains("is FAILED");
        assertThat(shop.pay(key, order).json().at("/operation/state").asText()).isEqualTo("FAILED");
        assertThat(shop.paid(order.put("payment_method", VISA)).path("state").asText())
                .isEqualTo("SUCCEEDED");
    }

    @Test
    void operatorDecidesARefundThatAdyenAcceptedAndNeverReportedOn() {
        JsonNode payment = shop.paid(order(Gateway.ADYEN_AUTOMATIC, VISA));
        sandbox.webhooks().setEnabled(false);
        String operation = shop.post(path(payment, "/refunds"), fresh(), "{\"amount\": 800}")
                .json()
                .at("/operation/id")
                .asText();
        ObjectNode request = Json.object().put("reason", "Seen in the Customer Area");
        request.putArray("ids").add(caseAfterTheScheduleOf(operation));

        assertThat(semel.job("/cases/resolve", request).at("/data/0/note").asText())
                .contains("stays unknown");
        semel.job("/cases/resolve", request.put("decision", "succeeded"));

        assertThat(semel.get(path(payment, "")).path("refunded").asLong()).isEqualTo(800);
        assertThat(semel.job("/cases/resolve", request.put("decision", "failed"))
                        .at("/data/0/note")
                        .asText())
                .contains("already known");

        String caseId = request.at("/ids/0").asText();
        Program.Result undone = semel.run("cases", "undo", caseId, "--reason", "That was another refund");

        assertThat(undone.out()).as(undone.error()).contains("taken back");
        assertThat(semel.get(path(payment, "")).path("refunded").asLong()).isZero();
        assertThat(semel.all("/admin/cases?state=open").toString()).contains(caseId);
        assertThat(semel.all("/admin/audit").toString()).contains("undo decision", "That was another refund");
        assertThat(semel.run("cases", "undo", caseId, "--reason", "Again").out())
                .contains("No decision stands");
        semel.job("/cases/resolve", request.put("decision", "succeeded"));
        assertThat(semel.get(path(payment, "")).path("refunded").asLong()).isEqualTo(800);
    }

    @Test
    void abandonedStepThatAdyenNeverNamedIsCancelledWhenItsScheduleEnds() {
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_card_authenticationRequired");
        JsonNode waiting = shop.pay(fresh(), order).json();
        assertThat(waiting.path("provider_id").isNull()).isTrue();
        String operation = waiting.at("/operation/id").asText();

        soon().until(() -> {
            semel.sql(sql -> sql.update(
                    "UPDATE operations SET created_at = now() - interval '15 days', next_at = now() WHERE id = ? AND next_at IS NOT NULL",
                    operation));
            return semel.get(path(waiting, "")).path("state").asText().equals("CANCELED");
        });

        assertThat(shop.paid(order.put("payment_method", VISA)).path("state").asText())
                .isEqualTo("SUCCEEDED");
    }

    private static String caseAfterTheScheduleOf(String operation) {
        return soon().until(
                        () -> {
                            semel.sql(sql -> sql.update(
                                    "UPDATE operations SET created_at = now() - interval '15 days', next_at = now() WHERE id = ? AND next_at IS NOT NULL",
                                    operation));
                            return semel.all("/admin/cases?state=open&kind=unresolved_payment").stream()
                                    .filter(found -> found.toString().contains(operation))
                                    .findFirst();
                        },
                        Optional::isPresent)
                .orElseThrow()
                .path("id")
                .asText();
    }

    @Test
    void paymentKnownOnlyFromWebhooksIsRefundedAndRefreshed() {
        Map<String, String> stripe =
                Map.of("Authorization", "Bearer sk_test_sandbox", "Content-Type", "application/x-www-form-urlencoded");
        String intent = Http.post(
                        sandbox.url().getPort(),
                        "/v1/payment_intents",
                        stripe,
                        "amount=900&currency=eur&confirm=true&payment_method=pm_card_visa")
                .json()
                .path("id")
                .asText();
        shop.awaitWebhooks();
        assertThat(shop.settle(path(semel.payment(intent), "/refunds"), fresh(), "{\"amount\": 200}")
                        .path("refunded")
                        .asLong())
                .isEqualTo(200);
        sandbox.webhooks().setEnabled(false);
        Http.post(sandbox.url().getPort(), "/v1/refunds", stripe, "amount=300&payment_intent=" + intent);

        JsonNode refreshed = semel.run("payments", "refresh", intent, "--json").json();

        assertThat(refreshed.at("/payment/refunded").asLong()).isEqualTo(500);
        assertThat(semel.run("payments", "show", intent).out()).contains("API CALL", "answered", "lookup.refund");
    }
}
