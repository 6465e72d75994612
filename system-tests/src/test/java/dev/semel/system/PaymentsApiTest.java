package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static dev.semel.system.rig.Shop.fresh;
import static dev.semel.system.rig.Shop.order;
import static dev.semel.system.rig.Shop.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import java.net.URI;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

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
        semel.section("/sources/adyen-automatic/api").put("concurrency", 4);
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

    @ParameterizedTest
    @EnumSource
    void repeatGetsTheStoredAnswerHoweverItIsSpelt(Gateway gateway) {
        String key = fresh();
        ObjectNode order = order(gateway, VISA);
        JsonNode first = shop.settle("/v1/payments", key, order);
        shop.post(path(first, "/refunds"), fresh(), "{\"amount\": 100}");

        ObjectNode respelt = Json.object().put("capture", true).setAll(order);
        Http.Answer repeat =
                shop.pay('"' + key + '"', respelt.put("currency", "eur").toPrettyString());

        assertThat(first.path("state").asText()).isEqualTo("SUCCEEDED");
        assertThat(first.path("incomplete_history").asBoolean())
                .as("it began after its source's start")
                .isFalse();
        assertThat(first.path("idempotency_key").asText()).isEqualTo(key);
        assertThat(repeat.status()).isEqualTo(201);
        assertThat(repeat.json()).isEqualTo(first);
        assertThat(repeat.header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(shop.debitsOf(order)).hasSize(1);
        shop.awaitWebhooks();
        assertThat(semel.history(first.path("provider_id").asText())
                        .path("journal")
                        .findValuesAsText("movement"))
                .containsExactly("CAPTURE", "REFUND");
    }

    @Test
    void keyWithAnotherAmountNamesWhatDiffers() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA).put("currency", "MAD").put("amount", 50_000);
        JsonNode payment = shop.pay(key, order).json();

        Http.Answer reused = shop.pay(key, order.put("amount", 90_000));

        assertThat(reused.status()).isEqualTo(422);
        assertThat(reused.json().path("fields")).hasToString("[\"amount\"]");
        assertThat(shop.post(path(payment, "/refunds"), key, "").json().path("fields"))
                .hasToString("[\"operation\"]");
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    @Test
    void hundredConcurrentRequestsOverTwoInstancesMakeOneDebit() {
        try (Deployment twin = semel.twin().start()) {
            List<Shop> instances = List.of(shop, new Shop(twin, sandbox));
            String key = fresh();
            ObjectNode order = order(Gateway.STRIPE, "pm_sandbox_slow_reply");
            long calls = sandbox.calls().getOrDefault("POST /v1/payment_intents", 0L);

            List<Http.Answer> answers = Machine.inParallel(
                    100,
                    IntStream.range(0, 100).boxed().toList(),
                    i -> instances.get(i % 2).pay(key, order));

            assertThat(answers)
                    .filteredOn(answer -> answer.status() == 201
                            && answer.header("Idempotent-Replayed").isEmpty())
                    .hasSize(1);
            assertThat(answers)
                    .filteredOn(answer -> answer.status() != 201)
                    .isNotEmpty()
                    .allMatch(answer -> !answer.header("Retry-After").isEmpty());
            assertThat(sandbox.calls().get("POST /v1/payment_intents")).isEqualTo(calls + 1);
            assertThat(shop.debitsOf(order)).hasSize(1);
        }
    }

    @Test
    void racingKeysForOneOrderPayOnceUnlessItIsSplit() {
        ObjectNode order = order(Gateway.STRIPE, VISA);

        List<Http.Answer> answers =
                Machine.inParallel(8, Collections.nCopies(8, order), body -> shop.pay(fresh(), body));

        String winner = answers.stream()
                .filter(answer -> answer.status() == 201)
                .findFirst()
                .orElseThrow()
                .json()
                .path("id")
                .asText();
        assertThat(answers)
                .filteredOn(answer -> answer.status() == 409)
                .hasSize(7)
                .allMatch(answer -> answer.json().path("payment_id").asText().equals(winner));
        assertThat(shop.pay(fresh(), order.put("split_payment", true)).status()).isEqualTo(201);
        assertThat(shop.debitsOf(order)).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void declineIsStoredAndANewAttemptIsWelcome(Gateway gateway) {
        String key = fresh();
        ObjectNode order = order(gateway, "pm_card_chargeDeclined");

        Http.Answer declined = shop.pay(key, order);

        assertThat(declined.status()).isEqualTo(201);
        assertThat(declined.json().path("state").asText()).isEqualTo("FAILED");
        assertThat(declined.json().at("/operation/failure_code").asText()).containsAnyOf("decline", "refused");
        assertThat(shop.pay(key, order).body()).isEqualTo(declined.body());
        assertThat(shop.paid(order.put("payment_method", VISA)).path("captured").asLong())
                .isEqualTo(5_000);
    }

    @ParameterizedTest
    @CsvSource({
        "STRIPE, lost_reply",
        "STRIPE, lost_request",
        "STRIPE, error_then_success",
        "STRIPE, in_flight_conflict",
        "ADYEN_AUTOMATIC, lost_reply",
        "ADYEN_AUTOMATIC, error_without_effect"
    })
    void noReplyIsUnknownUntilTheResolverHasEvidence(Gateway gateway, String fault) {
        sandbox.webhooks().setEnabled(false);
        String key = fresh();
        ObjectNode order = order(gateway, "pm_sandbox_" + fault);

        Http.Answer first = shop.pay(key, order);

        assertThat(first.status()).isEqualTo(202);
        assertThat(first.json().path("state").asText()).isEqualTo("UNKNOWN");
        assertThat(shop.pay(fresh(), order).json().path("payment_id"))
                .isEqualTo(first.json().path("id"));
        soon().until(() ->
                semel.get(path(first.json(), "")).path("state").asText().equals("SUCCEEDED"));
        assertThat(shop.pay(key, order).status()).isEqualTo(201);
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    @Test
    void webhookThatBeatsTheReplyLandsOnTheSamePayment() {
        ObjectNode order = order(Gateway.STRIPE, "pm_sandbox_slow_reply");
        sandbox.faults().forceNext(Fault.WEBHOOK_EARLY);

        JsonNode payment = shop.paid(order);
        shop.awaitWebhooks();

        assertThat(semel.all("/v1/payments?order_id=" + order.path("order_id").asText()))
                .hasSize(1);
        JsonNode history = semel.get(path(payment, "/history"));
        assertThat(history.path("events").findValuesAsText("origin")).contains("api", "webhook");
        assertThat(history.path("journal")).hasSize(1);
        assertThat(history.at("/operations/0/attempts/0/outcome").asText()).isEqualTo("answered");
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
    }

    @Test
    void abandonedStepThatAdyenNeverNamedBecomesACase() {
        ObjectNode order = order(Gateway.ADYEN_AUTOMATIC, "pm_card_authenticationRequired");
        JsonNode waiting = shop.pay(fresh(), order).json();
        assertThat(waiting.path("provider_id").isNull()).isTrue();
        ObjectNode request = Json.object().put("reason", "The shopper left").put("decision", "failed");
        request.putArray("ids")
                .add(caseAfterTheScheduleOf(waiting.at("/operation/id").asText()));

        semel.job("/cases/resolve", request);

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
    void lostReplyStillYieldsTheShoppersStep() {
        String key = fresh();
        ObjectNode order =
                order(Gateway.STRIPE, "pm_card_authenticationRequired").put("return_url", "https://shop.example/back");
        sandbox.faults().forceNext(Fault.LOST_REPLY);
        sandbox.faults().forceNext(Fault.WEBHOOK_EARLY);

        assertThat(shop.pay(key, order).json().path("next_action").isNull()).isTrue();

        soon().until(() -> shop.pay(key, order).json().hasNonNull("next_action"));
    }

    @Test
    void retryAfterARestoreToWhenItHadNotRunSendsNothing() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);
        JsonNode payment = shop.pay(key, order).json();
        shop.settle(path(payment, "/refunds"), key + "r", "{\"amount\": 100}");
        shop.awaitWebhooks();
        semel.sql(sql -> sql.update(
                        "UPDATE operations SET state = 'NOT_RUN' WHERE payment_id = ?",
                        payment.path("id").asText())
                + sql.update("DELETE FROM idempotency_keys WHERE key IN (?, ?)", key, key + "r"));
        Supplier<List<Long>> writes = () -> Stream.of("POST /v1/payment_intents", "POST /v1/refunds")
                .map(sandbox.calls()::get)
                .toList();
        List<Long> before = writes.get();

        assertThat(shop.pay(key, order).status()).isEqualTo(201);
        assertThat(shop.post(path(payment, "/refunds"), key + "r", "{\"amount\": 100}")
                        .status())
                .isEqualTo(201);
        assertThat(writes.get()).isEqualTo(before);
    }

    @Test
    void purgedKeyStillFindsItsOperation() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);
        JsonNode first = shop.pay(key, order).json();
        long posts = sandbox.calls().get("POST /v1/payment_intents");
        semel.sql(sql ->
                sql.update("UPDATE idempotency_keys SET claimed_at = now() - interval '8 days' WHERE key = ?", key));
        soon().until(() -> !semel.<Boolean>sql(sql -> sql.exists("SELECT FROM idempotency_keys WHERE key = ?", key)));

        Http.Answer again = shop.pay(key, order);

        assertThat(again.json().path("id")).isEqualTo(first.path("id"));
        assertThat(again.header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(sandbox.calls().get("POST /v1/payment_intents")).isEqualTo(posts);
    }

    @Test
    void failureBeforeAnyEffectFreesTheKey() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, "pm_no_such_token");
        assertThat(shop.pay(key, order).json().path("code").asText()).isEqualTo("provider_rejected");
        sandbox.faults().setRate(Fault.RATE_LIMITED, 1);
        assertThat(shop.pay(key, order.put("payment_method", VISA))
                        .json()
                        .path("code")
                        .asText())
                .isEqualTo("provider_unavailable");
        sandbox.faults().clear();

        assertThat(shop.settle("/v1/payments", key, order).path("state").asText())
                .isEqualTo("SUCCEEDED");
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void shoppersStepIsPassedOnAndAWebhookSettlesIt(Gateway gateway) {
        String key = fresh();
        ObjectNode order =
                order(gateway, "pm_card_authenticationRequired").put("return_url", "https://shop.example/back");

        Http.Answer waiting = shop.pay(key, order);

        assertThat(waiting.status()).isEqualTo(202);
        assertThat(waiting.json().path("state").asText()).isEqualTo("PROCESSING");
        URI step =
                URI.create(waiting.json().path("next_action").findValue("url").asText());
        assertThat(semel.get(path(waiting.json(), "/history")).toString()).doesNotContain("secret");
        Http.get(step.getPort(), step.getPath(), Map.of());
        JsonNode settled = shop.settle("/v1/payments", key, order);
        assertThat(settled.path("captured").asLong()).isEqualTo(5_000);
        assertThat(settled.path("next_action").isNull()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void authorisationIsCapturedInPartOrCancelled(Gateway gateway) {
        JsonNode held = shop.paid(order(gateway, VISA).put("capture", false));
        JsonNode other = shop.paid(order(gateway, VISA).put("capture", false));

        assertThat(held.path("state").asText()).isEqualTo("AUTHORIZED");
        assertThat(shop.post(path(held, "/refunds"), fresh(), "")
                        .json()
                        .path("code")
                        .asText())
                .isEqualTo("wrong_state");
        assertThat(shop.post(path(held, "/capture"), fresh(), "{\"amount\": 5001}")
                        .json()
                        .path("code")
                        .asText())
                .isEqualTo("amount_too_large");
        assertThat(shop.settle(path(held, "/capture"), fresh(), "{\"amount\": 3000}")
                        .path("captured")
                        .asLong())
                .isEqualTo(3_000);
        assertThat(shop.post(path(held, "/cancel"), fresh(), "").status()).isEqualTo(409);
        assertThat(shop.settle(path(other, "/cancel"), fresh(), "")
                        .path("state")
                        .asText())
                .isEqualTo("CANCELED");
    }

    @ParameterizedTest
    @EnumSource(names = {"STRIPE", "ADYEN_AUTOMATIC"})
    void concurrentRefundsNeverExceedWhatWasCaptured(Gateway gateway) {
        JsonNode payment = shop.paid(order(gateway, VISA));
        sandbox.faults().setRate(Fault.REFUND_PENDING, 1);

        List<Http.Answer> answers = Machine.inParallel(
                4,
                Collections.nCopies(8, "{\"amount\": 1500}"),
                body -> shop.post(path(payment, "/refunds"), fresh(), body));

        assertThat(answers)
                .filteredOn(answer -> answer.status() < 300)
                .extracting(answer -> answer.json().at("/operation/refund_id").asText())
                .hasSize(3)
                .doesNotHaveDuplicates();
        assertThat(shop.settle(path(payment, "/refunds"), fresh(), "")
                        .at("/operation/amount")
                        .asLong())
                .isEqualTo(500);
        soon().until(() -> semel.get(path(payment, "")).path("state").asText().equals("REFUNDED"));
        assertThat(sandbox.books()
                        .payment(payment.path("provider_id").asText())
                        .orElseThrow()
                        .refunded())
                .isEqualTo(5_000);
    }

    @Test
    void unknownRefundHoldsBackNewKeysUntilItIsSettled() {
        JsonNode payment = shop.paid(order(Gateway.STRIPE, VISA));
        String key = fresh();
        sandbox.faults().setRate(Fault.LOST_REQUEST, 1);

        assertThat(shop.post(path(payment, "/refunds"), key, "{\"amount\": 100}")
                        .json()
                        .at("/refunds/0/state")
                        .asText())
                .isEqualTo("UNKNOWN");
        assertThat(shop.post(path(payment, "/refunds"), fresh(), "{\"amount\": 100}")
                        .json()
                        .path("code")
                        .asText())
                .isEqualTo("operation_unresolved");
        sandbox.faults().clear();

        JsonNode settled = shop.settle(path(payment, "/refunds"), key, "{\"amount\": 100}");
        assertThat(settled.path("refunded").asLong()).isEqualTo(100);
        assertThat(settled.path("refunds")).hasSize(1);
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

    @Test
    void merchantNeitherSeesNorTouchesAnothersPaymentsOrKeys() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);
        JsonNode payment = shop.pay(key, order).json();
        Map<String, String> rival =
                Map.of("Authorization", "Bearer " + Deployment.OTHER_API_KEY, "Idempotency-Key", key);

        assertThat(Http.post(semel.apiPort(), "/v1/payments", rival, order.toString())
                        .json()
                        .path("field")
                        .asText())
                .isEqualTo("source");
        assertThat(Http.post(semel.apiPort(), path(payment, "/refunds"), rival, "")
                        .status())
                .isEqualTo(404);
        assertThat(semel.get(path(payment, ""), Deployment.OTHER_API_KEY).status())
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
        assertThat(answer.body() + semel.log()).doesNotContain("4242424242424242", "4242 4242");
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
                                Map.of("Authorization", "Bearer " + Deployment.API_KEY),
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

    @Test
    void callTakesTwoTransactionsAndItsReplayOne() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);
        double before = semel.metric("semel_api_transactions_total");

        shop.pay(key, order);
        double afterCall = semel.metric("semel_api_transactions_total");
        shop.pay(key, order);

        assertThat(afterCall - before).isBetween(2.0, 5.0);
        assertThat(semel.metric("semel_api_transactions_total") - afterCall).isEqualTo(1);
    }

    @Test
    void hangingProviderHoldsNoConnectionAndExcessWritesAreRefused() {
        long hangs = sandbox.faults().injected().getOrDefault(Fault.HANG, 0L);
        CompletableFuture<List<Http.Answer>> hanging = CompletableFuture.supplyAsync(() -> Machine.inParallel(
                4, List.of(1, 2, 3, 4), i -> shop.pay(fresh(), order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_hang"))));
        soon().until(() -> sandbox.faults().injected().getOrDefault(Fault.HANG, 0L) == hangs + 4);

        assertThat(shop.pay(fresh(), order(Gateway.ADYEN_AUTOMATIC, VISA)).status())
                .isEqualTo(503);
        assertThat(shop.pay(fresh(), order(Gateway.STRIPE, VISA)).status()).isEqualTo(201);
        assertThat(semel.get("/v1/balances").path("data")).isNotEmpty();
        assertThat(
                        semel.<Long>sql(
                                sql -> sql.number(
                                        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'semel-writes' AND state <> 'idle'")))
                .isZero();
        assertThat(hanging.join()).allMatch(answer -> answer.status() == 202);
        assertThat(semel.metric("semel_provider_timeouts_total")).isGreaterThanOrEqualTo(4);
        soon().until(() -> semel.all("/v1/payments?state=UNKNOWN").isEmpty());
    }

    @Test
    void openApiDocumentDescribesTheRoutesAndTheAnswer() {
        JsonNode document = Http.get(semel.apiPort(), "/openapi.json", Map.of()).json();
        JsonNode receipt = shop.paid(order(Gateway.STRIPE, VISA));

        assertThat(document.path("paths").properties())
                .hasSize(7)
                .allSatisfy(route -> route.getValue().fieldNames().forEachRemaining(method -> {
                    String path = route.getKey().replace("{id}", "pay_1");
                    assertThat((method.equals("get")
                                            ? Http.get(semel.apiPort(), path, Map.of())
                                            : Http.post(semel.apiPort(), path, Map.of(), ""))
                                    .status())
                            .as(path)
                            .isEqualTo(401);
                }));
        assertThat(receipt.fieldNames())
                .toIterable()
                .allMatch(field ->
                        document.at("/components/schemas/Payment/properties").has(field)
                                || document.at("/components/schemas/Receipt/allOf/1/properties")
                                        .has(field));
    }

    @Test
    void curlExamplesInTheManualGiveWhatItSays() throws Exception {
        String manual = Files.readString(Machine.ROOT.resolve("docs/api.md")).replace("shop-stripe", "stripe");
        String script = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
                .matcher(manual)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script).redirectErrorStream(true);
        shell.environment()
                .putAll(Map.of(
                        "API",
                        "http://127.0.0.1:" + semel.apiPort(),
                        "KEY",
                        Deployment.API_KEY,
                        "no_proxy",
                        "127.0.0.1"));

        String output = new String(shell.start().getInputStream().readAllBytes(), UTF_8);

        List<String> promised = Pattern.compile("# -> (\\d{3})")
                .matcher(script)
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(Pattern.compile("HTTP/1.1 (\\d{3})")
                        .matcher(output)
                        .results()
                        .map(found -> found.group(1)))
                .as(output)
                .hasSizeGreaterThan(5)
                .isEqualTo(promised);
    }
}
