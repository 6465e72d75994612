package dev.semel.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.semel.database.jobs.Job;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.testing.TestConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BackfillTest {
    private static final Map<String, Integer> STATUS_BY_ACCOUNT = Map.of("", 200, "acct_gone", 403, "acct_busy", 500);

    @Test
    void aDisconnectedAccountIsPassedOverButAnOutageFailsTheJob() throws IOException {
        HttpServer stripe = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        stripe.createContext("/v1/events", exchange -> {
            byte[] body = "{\"data\": [], \"has_more\": false}".getBytes(UTF_8);
            String account = requireNonNullElse(exchange.getRequestHeaders().getFirst("Stripe-Account"), "");
            exchange.sendResponseHeaders(STATUS_BY_ACCOUNT.get(account), body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        stripe.start();
        TestConfig config = new TestConfig();
        config.section("/sources/stripe/api")
                .put("key", "sk_test_backfill")
                .put("url", "http://127.0.0.1:" + stripe.getAddress().getPort());
        try (Workshop semel = new Workshop(config)) {
            Job<?, BackfillJob.Result> passed = backfill(semel, "acct_gone");
            Job<?, BackfillJob.Result> failed = backfill(semel, "acct_busy");

            assertThat(passed.result().failures().toString()).contains("acct_gone", "403");
            assertThat(failed.error()).contains("acct_busy", "can be run again");
            assertThat(List.of(passed.state(), failed.state())).containsExactly(Job.State.DONE, Job.State.FAILED);
        } finally {
            stripe.stop(0);
        }
    }

    private static Job<?, BackfillJob.Result> backfill(Workshop semel, String subAccount) {
        Instant now = Instant.now();
        return semel.ledger.run(
                BackfillJob.KIND,
                new BackfillJob(semel.topics.cluster(), semel.ledger.books(), semel.ledger.sources()),
                new BackfillJob.Request("stripe", now.minusSeconds(3_600), now, List.of(subAccount), false));
    }
}
