package dev.semel.sandbox;

import static dev.semel.sandbox.Gateway.ADYEN_AUTOMATIC;
import static dev.semel.sandbox.Gateway.STRIPE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultsTest extends ShopTestBase {
    private static final int DISCONNECTED = 0;

    @ParameterizedTest
    @CsvSource(textBlock = """
            # gateway,       fault,                first status, debits, status of the retry, debits
            STRIPE,          LOST_REPLY,           0,   1, 200, 1
            STRIPE,          LOST_REQUEST,         0,   0, 200, 1
            STRIPE,          HANG,                 0,   0, 200, 1
            STRIPE,          RATE_LIMITED,         429, 0, 200, 1
            STRIPE,          SLOW_REPLY,           200, 1, 200, 1
            STRIPE,          IN_FLIGHT_CONFLICT,   409, 1, 200, 1
            STRIPE,          ERROR_THEN_SUCCESS,   500, 1, 500, 1
            STRIPE,          ERROR_WITHOUT_EFFECT, 500, 0, 500, 0
            STRIPE,          EXPIRED_KEY,          200, 1, 200, 2
            ADYEN_AUTOMATIC, LOST_REPLY,           0,   1, 200, 1
            ADYEN_AUTOMATIC, RATE_LIMITED,         429, 0, 200, 1
            ADYEN_AUTOMATIC, IN_FLIGHT_CONFLICT,   409, 1, 200, 1
            ADYEN_AUTOMATIC, ERROR_THEN_SUCCESS,   500, 1, 200, 1
            ADYEN_AUTOMATIC, ERROR_WITHOUT_EFFECT, 500, 0, 200, 1
            """)
    void aForcedFaultStrikesOnce(Gateway gateway, Fault fault, int first, int debits, int retry, int debitsAfterRetry)
            throws Exception {
        sandbox.faults().forceNext(fault);

        assertThat(statusOfPaying(shop, gateway, "A", "pm_card_visa")).isEqualTo(first);
        shop.takeWebhooks();
        assertThat(sandbox.books().debits()).hasSize(debits);

        assertThat(statusOfPaying(shop, gateway, "A", "pm_card_visa")).isEqualTo(retry);
        assertThat(sandbox.books().debits()).hasSize(debitsAfterRetry);
        assertThat(sandbox.faults().injected()).isEqualTo(Map.of(fault, 1L));
    }

    @Test
    void aCardsFaultWaitsForTheCallThatChargesIt() throws Exception {
        String id = shop.post(
                        STRIPE,
                        "/v1/payment_intents",
                        "create",
                        "amount=500&currency=eur&payment_method=pm_sandbox_lost_reply")
                .at("/id");
        String confirm = "/v1/payment_intents/" + id + "/confirm";

        assertThatThrownBy(() -> shop.post(STRIPE, confirm, "confirm", "")).isInstanceOf(IOException.class);

        assertThat(shop.post(STRIPE, confirm, "confirm", "").at("/status")).isEqualTo("succeeded");
        assertThat(sandbox.books().debits()).hasSize(1);
    }

    @Test
    void earlyWebhooksArriveBeforeTheReply() throws Exception {
        shop.pay(STRIPE, "A", "pm_sandbox_webhook_early");

        assertThat(shop.inbox).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"WEBHOOK_LATE, 3, 0", "WEBHOOK_DOUBLED, 6, 0", "WEBHOOK_LOST, 0, 3"})
    void aForcedWebhookFaultCoversTheWholeCall(Fault fault, int arriving, int resent) throws Exception {
        sandbox.faults().forceNext(fault);

        shop.pay(STRIPE, "A", "pm_card_visa");

        assertThat(shop.takeWebhooks()).hasSize(arriving);
        assertThat(sandbox.webhooks().resendLost()).isEqualTo(resent);
        assertThat(shop.takeWebhooks()).hasSize(resent);
    }

    @Test
    void webhooksAreRetriedUntilAccepted() throws Exception {
        shop.webhooksToRefuse.set(Integer.MAX_VALUE);
        shop.pay(ADYEN_AUTOMATIC, "A", "pm_card_visa");
        assertThat(sandbox.webhooks().awaitDelivered(Duration.ofMillis(150))).isFalse();

        shop.webhooksToRefuse.set(0);

        assertThat(shop.takeAdyenOutcomes()).containsExactly("AUTHORISATION true");
        assertThat(sandbox.webhooks().deliveries()).isEqualTo(1);
    }

    @Test
    void theSameSeedAndCallsGiveTheSameFaults() throws Exception {
        assertThat(statusesAtRandom()).contains(200, 429, DISCONNECTED).isEqualTo(statusesAtRandom());
    }

    @Test
    void concurrentClientsThatKeepTheirKeysAreNeverDebitedTwice() throws Exception {
        sandbox.faults().setAllRates(0.1);
        List<Callable<Integer>> clients = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            // Neighbours share a key, as in a double click.
            int order = i / 2;
            clients.add(() -> payUntilAnswered(order % 2 == 0 ? STRIPE : ADYEN_AUTOMATIC, "order-" + order));
        }

        ExecutorService pool = Executors.newFixedThreadPool(16);
        List<Future<Integer>> answers = pool.invokeAll(clients);
        pool.shutdown();
        shop.takeWebhooks();

        List<String> debited = sandbox.books().debits().stream()
                .map(BalanceMovement::idempotencyKey)
                .toList();
        assertThat(debited).doesNotHaveDuplicates();
        for (int i = 0; i < answers.size(); i++) {
            if (answers.get(i).get() == 200) {
                assertThat(debited).contains("order-" + i / 2);
            }
        }
        assertThat(sandbox.faults().injected()).hasSize(13).doesNotContainKey(Fault.EXPIRED_KEY);
    }

    private int payUntilAnswered(Gateway gateway, String key) throws InterruptedException {
        while (true) {
            int status = statusOfPaying(shop, gateway, key, "pm_card_visa");
            if (status == 200 || status == 500) {
                return status;
            }
            Thread.sleep(5);
        }
    }

    private static List<Integer> statusesAtRandom() throws Exception {
        try (Shop fresh = new Shop(Shop.QUICK)) {
            fresh.sandbox.faults().setRate(Fault.RATE_LIMITED, 0.3);
            fresh.sandbox.faults().setRate(Fault.LOST_REPLY, 0.3);
            List<Integer> statuses = new ArrayList<>();
            for (int i = 0; i < 30; i++) {
                statuses.add(statusOfPaying(fresh, STRIPE, "order-" + i, "pm_card_visa"));
            }
            return statuses;
        }
    }

    private static int statusOfPaying(Shop shop, Gateway gateway, String key, String card) throws InterruptedException {
        try {
            return shop.pay(gateway, key, card).status();
        } catch (IOException e) {
            return DISCONNECTED;
        }
    }
}
