package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.database.Database;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.console.Visitor;
import dev.semel.system.rig.Changes;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Follows;
import dev.semel.system.rig.Manual;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.OwnHandler;
import dev.semel.testing.StripeEvents;
import dev.semel.topics.Topics;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The runbook's drills in which the database goes back in time. */
class RestoreDrillTest {
    private static final Servers SERVERS = Servers.shared();

    @AutoClose
    private final Shop shop =
            Shop.of(Deployment.onSharedServers(), Sandbox.builder().seed(1));

    private final Deployment semel = shop.semel();
    private final String database = semel.database().url().replaceFirst(".*/", "");

    @RegisterExtension
    final Manual manual = new Manual().at(semel);

    @Test
    @Follows(heading = "1. The database was restored from an old backup")
    void databaseRestoredFromAnOldBackup() {
        try (OwnHandler handler = OwnHandler.forStripe()) {
            semel.section("/sources/rival-stripe/forward")
                    .put("url", handler.url())
                    .put("secret", OwnHandler.SECRET);
            semel.start();
            JsonNode old = shop.paid(Shop.order(Gateway.STRIPE, "pm_card_visa"));
            receive("evt_before");
            shop.awaitWebhooks();
            awaitForwarded(handler, "evt_before");
            copy(database, database + "_backup");
            Map<String, ObjectNode> forgotten = new HashMap<>();
            for (Gateway gateway : Gateway.values()) {
                forgotten.put(gateway.name(), Shop.order(gateway, "pm_card_visa"));
                shop.settle("/v1/payments", gateway.name(), forgotten.get(gateway.name()));
            }
            shop.settle(Shop.path(old, "/refunds"), "refund", "{\"amount\": 700}");
            receive("evt_delivered");
            shop.awaitWebhooks();
            awaitForwarded(handler, "evt_before", "evt_delivered");
            forwarding("pause");
            receive("evt_skipped");
            awaitBacklog(1);
            forwarding("skip");
            awaitBacklog(0);
            receive("evt_waiting");
            awaitBacklog(1);
            Changes.assertInStep(semel);
            Map<String, Long> calls = shop.sandbox().calls();

            // The ledger is held back, so that the test sees the time in which it has not caught up.
            execute(database + "_backup", """
                    CREATE FUNCTION semel.hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE '57P03'; END $$;
                    CREATE TRIGGER hold BEFORE UPDATE ON semel.positions EXECUTE FUNCTION semel.hold()""");
            restore();
            soon().until(() -> shop.pay("STRIPE", forgotten.get("STRIPE")), answer -> {
                assertThat(answer.status()).as(answer.body()).isEqualTo(503);
                return answer.body().contains("up to date");
            });
            execute(database, "DROP TRIGGER hold ON semel.positions");

            List<Manual.Typed> printed = manual.typeNextBlock();

            assertThat(printed.get(1).second()).contains("last-sent", "still held");
            assertThat(printed.get(2).first()).contains("no longer held", "is paused");
            assertThat(printed.get(3).first())
                    .contains("stripe:", "The ledger lacked 0", "adyen-manual:", "NOT FETCHED");
            assertThat(handler.calls()).hasSize(2);
            forwarding("resume");
            awaitForwarded(handler, "evt_before", "evt_delivered", "evt_waiting");

            forgotten.forEach((key, order) -> assertThat(shop.settle("/v1/payments", key, order)
                            .path("captured")
                            .asLong())
                    .isEqualTo(5_000));
            assertThat(shop.settle(Shop.path(old, "/refunds"), "refund", "{\"amount\": 700}")
                            .path("refunded")
                            .asLong())
                    .isEqualTo(700);
            Map<String, Long> since = new HashMap<>(shop.sandbox().calls());
            since.remove("GET /v1/events");
            assertThat(since).as("no retry reached the provider").isEqualTo(calls);
            shop.assertBooks();
            Changes.assertInStep(semel);
        }
    }

    @Test
    @Follows(heading = "If the hold does not end")
    void restoredDatabaseAndLostTopicsFreeNoPaidOrder() {
        semel.start();
        shop.paid(Shop.order(Gateway.STRIPE, "pm_card_visa"));
        shop.awaitWebhooks();
        copy(database, database + "_backup");
        ObjectNode paid = Shop.order(Gateway.STRIPE, "pm_card_visa");
        shop.paid(paid);
        shop.awaitWebhooks();
        Instant afterPayment = Instant.now();
        ObjectNode unannounced = Shop.order(Gateway.ADYEN_AUTOMATIC, "pm_sandbox_webhook_lost");
        String missing = shop.paid(unannounced).path("id").asText();
        soon().until(() -> semel.records(Topics::changes).stream()
                .anyMatch(record -> new String(record.value(), UTF_8).matches("(?s).*" + missing + ".*SUCCEEDED.*")));

        semel.empty(Topics::clean);
        restore();
        assertHeld(paid);
        semel.awaitLostPosition();
        assertThat(semel.run("positions", "reset", "ledger").out()).contains("replay --from raw", "writes release");
        semel.drain();
        semel.job("/replay?from=raw&since=" + afterPayment, "");
        semel.job("/replay?from=raw&type=payment_intent.created", "");
        soon().untilAsserted(
                        () -> assertThat(semel.get("/admin/writes").toString()).contains("not booked", missing));
        Program.Result held = semel.run("writes", "status", "--wait", "1s");
        assertThat(held.out()).contains("are held", "replay --from raw", missing);
        assertThat(held.status()).isEqualTo(1);
        assertThat(semel.run("status").out()).contains("API writes are held", "The books lack payments");
        assertThat(semel.get("/admin/status").at("/writes/held").toString()).isEqualTo("true");
        assertThat(Visitor.signedIn(semel, Deployment.TOKEN).get("/").body())
                .contains("API writes are held", "Needs attention", "The books lack payments")
                .doesNotContain("semel replay");
        assertHeld(paid);

        semel.job("/replay?from=raw", "");

        assertOrderIsClosed(paid);
        assertOrderIsClosed(unannounced);
        shop.sandbox().webhooks().resendLost();
        shop.awaitWebhooks();
        assertThat(semel.get("/admin/writes").path("missing_payments")).isEmpty();
        soon().until(() ->
                semel.get("/admin/status").at("/writes/held").toString().equals("false"));
        assertOrderIsClosed(unannounced);
        shop.assertBooks();

        // Where the raw topic has lost the payments too, only an operator lifts the hold.
        semel.empty(Topics::raw);
        semel.empty(Topics::clean);
        restore();
        semel.awaitLostPosition();
        assertThat(semel.admin("/positions/reset", "").status()).isEqualTo(200);
        semel.job("/replay?from=raw", "");
        soon().untilAsserted(() ->
                assertThat(semel.get("/admin/writes").toString()).contains("no longer holds", "writes release"));
        assertHeld(paid);

        List<Manual.Typed> printed = manual.typeNextBlock(line -> line.startsWith("semel replay"));

        assertThat(printed.get(1).first()).contains("1 payment changed", "NOT REPLAYED");
        assertOrderIsClosed(paid);
        assertOrderIsClosed(unannounced);
        shop.paid(Shop.order(Gateway.STRIPE, "pm_card_visa"));
        Visitor onCall = Visitor.signedIn(semel, Deployment.TOKEN);
        assertThat(onCall.get("/console/recovery").body()).contains("They are not held", missing);
        onCall.post("/console/recovery", "step=release&reason=Refunded&payment=" + missing);
        assertThat(semel.run("writes", "release", "--payment", missing, "--reason", "Again")
                        .error())
                .contains("No missing payment has that ID");
        assertThat(shop.pay(Shop.fresh(), unannounced).status()).isEqualTo(201);
        assertThat(semel.all("/admin/audit").toString())
                .contains("release writes", "checked at the provider", "release order");
    }

    /** For the source that has the handler. */
    private void receive(String event) {
        String body = StripeEvents.paid(event, "pi_" + event, 100).toString();
        assertThat(semel.deliver("rival-stripe", Gateway.STRIPE, body).status()).isEqualTo(200);
    }

    private void forwarding(String action) {
        assertThat(semel.admin("/forwarding/rival-stripe/" + action, "").status())
                .isEqualTo(200);
    }

    private void awaitBacklog(int events) {
        soon().until(() -> semel.get("/admin/forwarding").at("/data/0/backlog").asInt() == events);
    }

    private void awaitForwarded(OwnHandler handler, String... events) {
        soon().until(() -> handler.accepted().size() >= events.length);
        awaitBacklog(0);
        assertThat(handler.accepted()).containsExactly(events);
    }

    private void assertHeld(ObjectNode order) {
        soon().until(() -> shop.pay(Shop.fresh(), order), answer -> {
            assertThat(answer.status()).as(answer.body()).isEqualTo(503);
            return answer.body().contains("semel writes status");
        });
    }

    private void assertOrderIsClosed(ObjectNode order) {
        Http.Answer answer = soon().until(() -> shop.pay(Shop.fresh(), order), each -> each.status() != 503);
        assertThat(answer.status()).as(answer.body()).isEqualTo(409);
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    private void restore() {
        SERVERS.administer("DROP DATABASE " + database + " WITH (FORCE)");
        copy(database + "_backup", database);
    }

    private static void copy(String from, String to) {
        SERVERS.administer("ALTER DATABASE " + from + " ALLOW_CONNECTIONS false");
        SERVERS.administer(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = current_user AND datname = '"
                        + from + "'");
        SERVERS.administer("CREATE DATABASE " + to + " TEMPLATE " + from);
        SERVERS.administer("ALTER DATABASE " + from + " ALLOW_CONNECTIONS true");
    }

    private static void execute(String database, String statements) {
        try (Database pool = new Database(SERVERS.database(database), "test", 1)) {
            pool.run(sql -> sql.update(statements));
        }
    }
}
