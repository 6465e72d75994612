package dev.semel.api;

import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.TestConfig;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One provider that hangs leaves the rest of the API working. */
@Tag("slow")
class HangingProviderTest extends ApiTestBase {
    @Override
    void configure(TestConfig config) {
        config.section("/sources/adyen-automatic/api").put("concurrency", 4);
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
        assertThat(semel.metric("semel.provider.timeouts")).isGreaterThanOrEqualTo(4);
        soon().until(() -> semel.all("/v1/payments?state=UNKNOWN").isEmpty());
    }
}
