package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.sandbox.BalanceMovement;
import dev.semel.sandbox.Delays;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Clients that retry as they should, providers that do everything wrong, and an API that is killed. */
class ApiFaultTest {
    private static final long SEED = 20_260_301;
    private static final int PAYMENTS = 1_400;
    private static final int OPERATIONS = 2_000;

    @Test
    void nothingIsDebitedTwiceAndTheLedgerEndsEqualToTheProvidersBooks() {
        Delays delays = new Delays(Duration.ofMillis(500), Duration.ofSeconds(3), Duration.ofMillis(1_500));
        try (Shop shop = Shop.of(
                Deployment.onSharedServers(), Sandbox.builder().seed(SEED).delays(delays))) {
            Deployment semel = shop.semel();
            Stream.of(Gateway.values())
                    .forEach(gateway -> semel.section("/sources/" + Deployment.sourceOf(gateway) + "/api")
                            .put("timeout", "2s"));
            semel.start();
            shop.sandbox().faults().setAllRates(0.02);
            AtomicInteger operations = new AtomicInteger();
            CompletableFuture<?> clients = CompletableFuture.runAsync(() -> Machine.inParallel(
                    24, IntStream.range(0, PAYMENTS).boxed().toList(), i -> shop(shop, i, operations)));

            for (int third : List.of(1, 2)) {
                soon().atMost(Duration.ofMinutes(6))
                        .until(() -> clients.isDone() || operations.get() > OPERATIONS * third / 3);
                assertThat(clients).isNotDone();
                semel.program().kill();
                semel.start();
            }
            clients.join();
            Map<Fault, Long> injected = shop.sandbox().faults().injected();
            shop.sandbox().faults().clear();
            shop.sandbox().webhooks().resendLost();

            assertThat(operations.get()).isGreaterThanOrEqualTo(OPERATIONS);
            assertThat(injected.keySet()).containsAll(Fault.survivable());
            // What stays unknown is a 500 that had no effect: Stripe replays it for good, and nothing proves that it
            // failed.
            soon().atMost(Duration.ofMinutes(4))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> semel.<Long>sql(
                                    sql -> sql.number(
                                            "SELECT count(*) FROM operations WHERE unresolved AND (state <> 'UNKNOWN' OR resendable)"))
                            == 0);
            shop.awaitWebhooks();
            assertOncePer(
                    shop.sandbox().books().authorisations(),
                    hold -> hold.metadata().get("order_id"));
            assertOncePer(shop.sandbox().books().debits(), BalanceMovement::paymentId);
            assertOncePer(shop.sandbox().books().refunds(), refund -> refund.paymentId() + "/" + refund.amount());
            shop.assertBooks();
            semel.assertWhole();
        }
    }

    private static boolean shop(Shop shop, int number, AtomicInteger operations) {
        Random random = new Random(SEED + number);
        Gateway gateway = List.of(Gateway.values()).get(number % 3);
        ObjectNode order = Shop.order(gateway, random.nextInt(12) == 0 ? "pm_card_chargeDeclined" : "pm_card_visa")
                .put("amount", 1_000 + random.nextInt(9_000));
        Http.Answer answer = untilAnswered(shop, "/v1/payments", "pay-" + number, order);
        assertThat(answer.status()).as(answer.body()).isIn(201, 202);
        operations.incrementAndGet();
        if (answer.json().at("/operation/state").asText().equals("UNKNOWN")) {
            // An impatient shopper tries again under a new key.
            untilAnswered(shop, "/v1/payments", "again-" + number, order);
        }
        for (int part = 1;
                part <= 1 + number % 2 && answer.json().path("captured").asLong() > 0;
                part++) {
            Http.Answer refund = untilAnswered(
                    shop,
                    Shop.path(answer.json(), "/refunds"),
                    "refund-" + number + "-" + part,
                    Json.object().put("amount", 100 * part));
            assertThat(refund.status()).as(refund.body()).isIn(201, 202, 409);
            operations.addAndGet(refund.status() < 300 ? 1 : 0);
        }
        return true;
    }

    private static Http.Answer untilAnswered(Shop shop, String path, String key, ObjectNode body) {
        return soon().atMost(Duration.ofMinutes(4))
                .pollInterval(Duration.ofMillis(400))
                .until(
                        () -> shop.post(path, key, body),
                        answer -> answer.status() != 0
                                && answer.status() != 503
                                && !answer.body().contains("key_in_use"));
    }

    private static void assertOncePer(List<BalanceMovement> movements, Function<BalanceMovement, String> intention) {
        assertThat(movements.stream().map(intention).toList())
                .hasSizeGreaterThan(500)
                .doesNotHaveDuplicates();
    }
}
