package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.database.Database;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Paid;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.console.Visitor;
import dev.semel.system.rig.Changes;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.Traffic;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The runbook's drills in which a store is lost or goes back in time. */
class RestoreDrillTest {
    private static final Servers SERVERS = Servers.shared();

    @Test
    void databaseRestoredFromAnOldBackup() {
        try (Shop shop = Shop.of(Deployment.onSharedServers(), Sandbox.builder().seed(1))) {
            Deployment semel = shop.semel().start();
            String database = semel.database().url().replaceFirst(".*/", "");
            JsonNode old = shop.paid(Shop.order(Gateway.STRIPE, "pm_card_visa"));
            shop.awaitWebhooks();
            copy(database, database + "_backup");
            Map<String, ObjectNode> forgotten = new HashMap<>();
            for (Gateway gateway : Gateway.values()) {
                forgotten.put(gateway.name(), Shop.order(gateway, "pm_card_visa"));
                shop.settle("/v1/payments", gateway.name(), forgotten.get(gateway.name()));
            }
            shop.settle(Shop.path(old, "/refunds"), "refund", "{\"amount\": 700}");
            shop.awaitWebhooks();
            Changes.assertInStep(semel);
            Map<String, Long> calls = shop.sandbox().calls();

            // The ledger is held back, so that the test sees the time in which it has not caught up.
            execute(database + "_backup", """
                    CREATE FUNCTION semel.hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE '57P03'; END $$;
                    CREATE TRIGGER hold BEFORE UPDATE ON semel.positions EXECUTE FUNCTION semel.hold()""");
            restore(database);
            soon().until(() -> shop.pay("STRIPE", forgotten.get("STRIPE")), answer -> {
                assertThat(answer.status()).as(answer.body()).isEqualTo(503);
                return answer.body().contains("up to date");
            });
            execute(database, "DROP TRIGGER hold ON semel.positions");

            forgotten.forEach((key, order) -> assertThat(shop.settle("/v1/payments", key, order)
                            .path("captured")
                            .asLong())
                    .isEqualTo(5_000));
            assertThat(shop.settle(Shop.path(old, "/refunds"), "refund", "{\"amount\": 700}")
                            .path("refunded")
                            .asLong())
                    .isEqualTo(700);
            assertThat(shop.sandbox().calls())
                    .as("no retry reached the provider")
                    .isEqualTo(calls);
            shop.assertBooks();
            Changes.assertInStep(semel);
            semel.assertWhole();
        }
    }

    @Test
    void restoredDatabaseAndALostCleanTopicFreeNoPaidOrder() {
        try (Shop shop = Shop.of(Deployment.onSharedServers(), Sandbox.builder().seed(1))) {
            Deployment semel = shop.semel().start();
            String database = semel.database().url().replaceFirst(".*/", "");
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
                    .anyMatch(
                            record -> new String(record.value(), UTF_8).matches("(?s).*" + missing + ".*SUCCEEDED.*")));

            empty(semel, Topics::clean);
            restore(database);
            assertHeld(shop, paid);
            soon().untilAsserted(
                            () -> assertThat(semel.stage("ledger").toString()).contains("HALTED"));
            assertThat(semel.run("positions", "reset", "ledger").out()).contains("replay --from raw", "writes release");
            semel.drain();
            semel.job("/replay?from=raw&dry_run=true", "");
            semel.job("/replay?from=raw&since=" + afterPayment, "");
            semel.job("/replay?from=raw&type=payment_intent.created", "");
            semel.program().stop();
            semel.start();
            soon().untilAsserted(() -> assertThat(semel.run("writes", "status").out())
                    .contains("are held", "not booked", "replay --from raw", missing));
            assertThat(semel.run("status").out()).contains("API writes are held", "The books lack payments");
            assertThat(semel.get("/admin/status").at("/writes/held").toString()).isEqualTo("true");
            assertThat(Visitor.signedIn(semel, Deployment.TOKEN).get("/").body())
                    .contains("API writes are held", "Needs attention", "The books lack payments");
            assertHeld(shop, paid);

            semel.job("/replay?from=raw", "");

            assertOrderIsClosed(shop, paid);
            assertOrderIsClosed(shop, unannounced);
            shop.sandbox().webhooks().resendLost();
            shop.awaitWebhooks();
            assertThat(semel.run("writes", "status", "--json").json().path("missing_payments"))
                    .isEmpty();
            assertThat(semel.get("/admin/status").at("/writes/held").toString()).isEqualTo("false");
            assertOrderIsClosed(shop, unannounced);
            shop.assertBooks();

            // Where the raw topic has lost the payments too, only an operator lifts the hold.
            empty(semel, Topics::raw);
            empty(semel, Topics::clean);
            restore(database);
            soon().untilAsserted(
                            () -> assertThat(semel.stage("ledger").toString()).contains("HALTED"));
            semel.run("positions", "reset", "ledger");
            semel.job("/replay?from=raw", "");
            soon().untilAsserted(() ->
                    assertThat(semel.run("writes", "status").out()).contains("no longer holds", "writes release"));
            assertHeld(shop, paid);

            assertThat(semel.run("writes", "release", "--reason", "Checked at the provider")
                            .status())
                    .isZero();

            assertOrderIsClosed(shop, paid);
            shop.paid(Shop.order(Gateway.STRIPE, "pm_card_visa"));
            semel.run("writes", "release", "--payment", missing, "--reason", "Refunded at the provider");
            assertThat(shop.pay(Shop.fresh(), unannounced).status()).isEqualTo(201);
            assertThat(semel.run("audit").out()).contains("release writes", "Checked at the provider", "release order");
        }
    }

    @Test
    void dedupStateAndItsChangelogLost() {
        try (Deployment semel = Deployment.onSharedServers().start();
                Admin admin = semel.cluster().admin()) {
            Traffic traffic = new Traffic(2, 30).sendTo(semel);
            semel.drain();
            semel.program().stop();
            Machine.delete(semel.folder().resolve("data/dedup"));
            AdminCalls.answer(
                    admin.deleteTopics(List.of(semel.cluster().topics().dedupChangelog()))
                            .all());

            traffic.sendTo(semel.start());
            semel.drain();

            assertThat(semel.records(Topics::clean))
                    .hasSize(2 * traffic.eventIds().size());
            Traffic.assertBooks(semel, traffic.paid());
            String again = Servers.freshName();
            assertThat(semel.job("/replay?to_topic=" + again, "").path("read").asInt())
                    .isEqualTo(traffic.eventIds().size());
            assertThat(semel.records(topics -> again))
                    .extracting(record -> Envelope.of(record).eventId())
                    .containsExactlyInAnyOrderElementsOf(traffic.eventIds());
            semel.assertWhole();
        }
    }

    @Test
    void ledgerStoppedForLongerThanTheCleanTopicsRetention() {
        try (Deployment semel = Deployment.onSharedServers().start()) {
            String database = semel.database().url().replaceFirst(".*/", "");
            Traffic before = new Traffic(3, 10).sendTo(semel);
            semel.drain();
            semel.sql(sql -> sql.update("ALTER TABLE positions RENAME TO held"));
            Instant outage = Instant.now();
            Traffic during = new Traffic(4, 30).sendTo(semel);
            soon().until(() -> semel.records(Topics::clean).size()
                    == before.eventIds().size() + during.eventIds().size());
            empty(semel, Topics::clean);
            execute(database, "ALTER TABLE semel.held RENAME TO positions");

            soon().untilAsserted(() ->
                    assertThat(semel.stage("ledger").toString()).contains("HALTED", "semel positions reset"));
            assertThat(semel.isReady()).isFalse();
            assertThat(semel.run("positions", "reset", "ledger").out()).contains("retention removed");
            semel.drain();
            assertThat(semel.job("/verify", "").path("problems").findValuesAsText("kind"))
                    .containsOnly("event_missing");
            Program.Result fromClean = semel.run("replay", "--since", outage);
            assertThat(fromClean.out()).contains("NOT REPLAYED", "--from raw");
            assertThat(fromClean.status()).isEqualTo(1);
            assertThat(semel.run("writes", "status").status()).isEqualTo(1);

            JsonNode replayed = semel.run("replay", "--from", "raw", "--since", outage, "--json")
                    .json();

            assertThat(replayed.path("added").asInt())
                    .isEqualTo(during.eventIds().size());
            Traffic.assertBooks(semel, both(before, during));
            soon().until(() -> semel.run("writes", "status").status() == 0);
            semel.assertWhole();
        }
    }

    @Test
    void dataFolderBackedUpAndRestoredElsewhereAndThenItsKafkaReplaced() throws Exception {
        try (Deployment first = Deployment.embedded().start();
                Deployment second = first.twin()) {
            Traffic before = new Traffic(5, 30).sendTo(first);
            first.program().stop();
            String copy = "tar -C \"$1\" -cf - data | tar -C \"$2\" -xpf -";
            assertThat(new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    copy,
                                    "sh",
                                    first.folder().toString(),
                                    second.folder().toString())
                            .inheritIO()
                            .start()
                            .waitFor())
                    .isZero();
            Machine.delete(first.folder().resolve("data"));

            before.sendTo(second.start());
            second.drain();
            Traffic.assertBooks(second, before.paid());
            assertThat(second.records(Topics::clean)).hasSameSizeAs(before.eventIds());
            second.assertWhole();

            second.program().stop();
            Machine.delete(second.folder().resolve("data/kafka"));
            Machine.delete(second.folder().resolve("data/dedup"));
            second.start();
            assertThat(second.stage("ledger").toString()).contains("HALTED", "another cluster");
            assertThat(second.run("positions", "reset").status()).isZero();
            before.sendTo(second);
            Traffic after = new Traffic(6, 20).sendTo(second);
            second.drain();
            Traffic.assertBooks(second, both(before, after));
            soon().until(() -> !second.records(Topics::changes).isEmpty());
            second.assertWhole();
        }
    }

    private static void assertHeld(Shop shop, ObjectNode order) {
        soon().until(() -> shop.pay(Shop.fresh(), order), answer -> {
            assertThat(answer.status()).as(answer.body()).isEqualTo(503);
            return answer.body().contains("semel writes status");
        });
    }

    private static void assertOrderIsClosed(Shop shop, ObjectNode order) {
        Http.Answer answer = soon().until(() -> shop.pay(Shop.fresh(), order), each -> each.status() != 503);
        assertThat(answer.status()).as(answer.body()).isEqualTo(409);
        assertThat(shop.debitsOf(order)).hasSize(1);
    }

    private static void empty(Deployment semel, Function<Topics, String> topic) {
        try (Admin admin = semel.cluster().admin()) {
            Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
            AdminCalls.partitions(admin, topic.apply(semel.cluster().topics()))
                    .forEach(partition -> all.put(partition, RecordsToDelete.beforeOffset(-1)));
            AdminCalls.answer(admin.deleteRecords(all).all());
        }
    }

    private static void restore(String database) {
        SERVERS.administer("DROP DATABASE " + database + " WITH (FORCE)");
        copy(database + "_backup", database);
    }

    private static List<Paid> both(Traffic first, Traffic second) {
        return Stream.concat(first.paid().stream(), second.paid().stream()).toList();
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
