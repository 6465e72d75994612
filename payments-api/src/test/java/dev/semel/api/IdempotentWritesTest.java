package dev.semel.api;

import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static dev.semel.testing.Merchant.path;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.Merchant;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A key runs its request once, however often and from wherever it comes. */
class IdempotentWritesTest extends ApiTestBase {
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
        try (RunningApi twin = semel.twin()) {
            List<Merchant> instances = List.of(shop, new Merchant(twin, sandbox));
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

    @Test
    void callTakesTwoTransactionsAndItsReplayOne() {
        String key = fresh();
        ObjectNode order = order(Gateway.STRIPE, VISA);
        double before = semel.metric("semel.api.transactions");

        shop.pay(key, order);
        double afterCall = semel.metric("semel.api.transactions");
        shop.pay(key, order);

        assertThat(afterCall - before).isBetween(2.0, 5.0);
        assertThat(semel.metric("semel.api.transactions") - afterCall).isEqualTo(1);
    }
}
