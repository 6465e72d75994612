package dev.semel.sandbox;

import static dev.semel.sandbox.Gateway.ADYEN_AUTOMATIC;
import static dev.semel.sandbox.Gateway.STRIPE;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdempotencyTest extends ShopTestBase {
    @ParameterizedTest
    @CsvSource({"STRIPE, PT24H", "ADYEN_AUTOMATIC, P7D"})
    void aKeyReplaysUntilItExpires(Gateway gateway, Duration retention) throws Exception {
        String first = shop.pay(gateway, "A", "pm_card_visa").response().body();

        shop.clock.advance(retention.minusSeconds(1));
        assertThat(shop.pay(gateway, "A", "pm_card_visa").response().body()).isEqualTo(first);
        assertThat(sandbox.books().debits()).hasSize(1);

        shop.clock.advance(Duration.ofSeconds(1));
        shop.pay(gateway, "A", "pm_card_visa");
        assertThat(sandbox.books().debits()).hasSize(2);
    }

    @Test
    void stripeStoresDeclinesButNotValidationErrors() throws Exception {
        assertThat(shop.pay(STRIPE, "A", "pm_unknown").status()).isEqualTo(400);
        assertThat(shop.pay(STRIPE, "A", "pm_card_chargeDeclined").header("Idempotent-Replayed"))
                .isEmpty();

        Shop.Answer replay = shop.pay(STRIPE, "A", "pm_card_chargeDeclined");

        assertThat(replay.status()).isEqualTo(402);
        assertThat(replay.header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(shop.onlyPayment().state()).isEqualTo("FAILED");
    }

    @Test
    void stripeComparesParametersButNotTheirOrder() throws Exception {
        shop.post(STRIPE, "/v1/payment_intents", "A", "amount=500&currency=mad");

        assertThat(shop.post(STRIPE, "/v1/payment_intents", "A", "currency=mad&amount=500")
                        .status())
                .isEqualTo(200);
        assertThat(shop.post(STRIPE, "/v1/payment_intents", "A", "amount=900&currency=mad")
                        .at("/error/type"))
                .isEqualTo("idempotency_error");
        assertThat(shop.post(STRIPE, "/v1/refunds", "A", "amount=500&currency=mad")
                        .at("/error/type"))
                .isEqualTo("idempotency_error");
    }

    @Test
    void adyenGivesTheFirstAnswerWhateverIsAsked() throws Exception {
        shop.pay(ADYEN_AUTOMATIC, "A", "pm_card_chargeDeclined");

        Shop.Answer second = shop.pay(ADYEN_AUTOMATIC, "A", "pm_card_visa");

        assertThat(second.at("/resultCode")).isEqualTo("Refused");
        assertThat(second.header("Idempotency-Key")).isEqualTo("A");
    }

    @ParameterizedTest
    @CsvSource({"STRIPE, /error/code, idempotency_key_in_use", "ADYEN_AUTOMATIC, /errorCode, 704"})
    void aKeyIsInFlightWhileItsReplyIsSlow(Gateway gateway, String field, String code) throws Exception {
        ExecutorService caller = Executors.newSingleThreadExecutor();
        try (Shop slow = new Shop(new Delays(Duration.ofHours(1), Duration.ZERO, Duration.ZERO))) {
            Future<Shop.Answer> first = caller.submit(() -> slow.pay(gateway, "A", "pm_sandbox_slow_reply"));
            while (slow.sandbox.books().debits().isEmpty() && !first.isDone()) {
                Thread.sleep(5);
            }

            assertThat(slow.pay(gateway, "A", "pm_sandbox_slow_reply").at(field))
                    .isEqualTo(code);
            assertThat(first).isNotDone();
        } finally {
            caller.shutdownNow();
        }
    }
}
