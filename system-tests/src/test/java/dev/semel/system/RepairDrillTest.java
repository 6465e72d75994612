package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.database.Database;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Changes;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.Traffic;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The runbook's drills in which a setting was wrong, or a downstream service needs the past again. */
class RepairDrillTest {
    @Test
    void wrongSecretForAnHourThenBackfill() {
        try (Shop shop = Shop.of(Deployment.onSharedServers(), Sandbox.builder().seed(2))) {
            Deployment semel = shop.semel();
            semel.section("/sources/stripe").put("secrets", "whsec_wrong");
            semel.start();
            List<String> accounts = List.of("", "acct_connected");
            IntStream.range(0, 2).forEach(i -> payAtStripe(shop, accounts.get(i)));
            soon().until(() -> semel.metric("semel_deliveries_total{outcome=\"refused\",source=\"stripe\"}") > 0);
            shop.sandbox().webhooks().setEnabled(false);
            IntStream.range(0, 90).forEach(i -> payAtStripe(shop, accounts.get(i % 2)));
            assertThat(semel.all("/v1/payments")).isEmpty();
            shop.sandbox().faults().forceNext(Fault.RATE_LIMITED);

            long missing = semel.job("/sources/stripe/backfill?since=1h&sub_accounts=acct_connected&dry_run=true", "")
                    .path("missing")
                    .asLong();
            assertThat(semel.records(Topics::raw)).isEmpty();
            Program.Result backfill =
                    semel.run("backfill", "stripe", "--since", "1h", "--sub-account", "acct_connected", "--json");
            semel.drain();

            assertThat(backfill.json().path("missing").asLong())
                    .isEqualTo(missing)
                    .isGreaterThan(200);
            shop.assertBooks();
            assertThat(semel.get("/v1/balances").findValuesAsText("sub_account"))
                    .containsExactly("null", "acct_connected");
            JsonNode tooFar = semel.job("/sources/stripe/backfill?since=40d", "");
            assertThat(tooFar.path("missing").asLong()).isZero();
            assertThat(tooFar.hasNonNull("unreachable_before")).isTrue();
            assertThat(semel.admin("/sources/adyen-manual/backfill?since=1h", "")
                            .body())
                    .contains("semel reconcile");

            semel.section("/sources/stripe")
                    .put("secrets", Deployment.SECRET)
                    .withObject("/api")
                    .put("backfill-every", "2s");
            semel.restart();
            soon().until(() -> semel.all("/admin/jobs").stream()
                    .anyMatch(job -> job.path("operator").asText().equals("semel")));
            String missed = payAtStripe(shop, "acct_connected");
            soon().until(() -> semel.all("/v1/payments?state=SUCCEEDED&provider_id=" + missed)
                            .size()
                    == 1);
            thinEventIsCompleted(shop);
            shop.awaitWebhooks();
            assertThat(semel.all("/admin/cases")).isEmpty();
            semel.assertWhole();
        }
    }

    private static void thinEventIsCompleted(Shop shop) {
        String intent = payAtStripe(shop, "");
        ObjectNode thin = Json.object()
                .put("id", "evt_thin")
                .put("object", "v2.core.event")
                .put("type", "v1.payment_intent.succeeded")
                .put("livemode", false);
        thin.putObject("related_object")
                .put("id", intent)
                .put("type", "payment_intent")
                .put("url", "/v1/payment_intents/" + intent);
        shop.semel().book(thin);

        soon().until(() -> shop.semel().all("/v1/payments?any_id=evt_thin").size() == 1);
        assertThat(shop.semel()
                        .history(intent)
                        .path("events")
                        .valueStream()
                        .filter(event -> event.path("id").asText().equals("evt_thin"))
                        .findFirst()
                        .orElseThrow()
                        .toString())
                .contains("captured in all 9.00 EUR");
    }

    private static String payAtStripe(Shop shop, String account) {
        Map<String, String> headers = new HashMap<>(
                Map.of("Authorization", "Bearer sk_test_sandbox", "Content-Type", "application/x-www-form-urlencoded"));
        if (!account.isEmpty()) {
            headers.put("Stripe-Account", account);
        }
        return Http.post(
                        shop.sandbox().url().getPort(),
                        "/v1/payment_intents",
                        headers,
                        "amount=900&currency=eur&confirm=true&payment_method=pm_card_visa")
                .json()
                .path("id")
                .asText();
    }

    @Test
    void wrongCaptureModeForADayThenReplay() {
        try (Deployment semel = Deployment.onSharedServers()) {
            semel.section("/sources/adyen-automatic").put("capture", "manual");
            Traffic traffic = new Traffic(7, 90).sendTo(semel.start());
            semel.drain();
            JsonNode wrong = semel.get("/v1/balances");
            semel.section("/sources/adyen-automatic").put("capture", "automatic");
            semel.restart();

            JsonNode preview = semel.run(
                            "replay", "--source", "adyen-automatic", "--since", "1d", "--dry-run", "--json")
                    .json();
            assertThat(semel.get("/v1/balances")).isEqualTo(wrong);
            JsonNode done = semel.job("/replay?source=adyen-automatic&since=1d", "");

            assertThat(preview.path("changed").asInt()).isGreaterThan(15);
            assertThat(List.of("read", "changed", "balances"))
                    .allSatisfy(field -> assertThat(done.path(field)).isEqualTo(preview.path(field)));
            Traffic.assertBooks(semel, traffic.paid());
            assertThat(semel.job("/replay", "").path("changed").asInt()).isZero();
            assertThat(semel.job("/replay?from=raw&dry_run=true", "")
                            .path("changed")
                            .asInt())
                    .isZero();
            assertThat(semel.get("/admin/audit").path("data").findValuesAsText("operator"))
                    .containsOnly("oncall");

            semel.section("/sources/adyen-automatic/capture-from")
                    .put(Instant.now().toString(), "manual");
            semel.restart();
            assertThat(semel.job("/replay", "").path("changed").asInt())
                    .as("a real change of mode leaves the past alone")
                    .isZero();
            Changes.assertInStep(semel);
            assertThat(Changes.read(semel, Topics::changes).stream()
                            .map(change -> change.path("cause").asText()))
                    .containsOnly("webhook", "replay");
            semel.assertWhole();
        }
    }

    @Test
    void downstreamServiceCrashesAndThenNeedsYesterdayAgain() throws Exception {
        try (Deployment semel = Deployment.onSharedServers().start();
                Database warehouse = new Database(Servers.shared().newDatabase(), "test", 1)) {
            String url = warehouse
                            .transaction(sql -> sql.first("SELECT current_database()", String.class))
                            .map(name -> Servers.shared().database(name).url())
                            .orElseThrow()
                    + "?user=" + Servers.shared().user() + "&password="
                    + Servers.shared().password();
            Supplier<List<String>> shipped = () ->
                    warehouse.transaction(sql -> sql.exists("SELECT WHERE to_regclass('public.shipments') IS NOT NULL")
                            ? sql.list("SELECT order_id FROM public.shipments", String.class)
                            : List.of());
            List<String> orders =
                    IntStream.range(0, 600).mapToObj(i -> "order-" + i).toList();
            Machine.inParallel(8, orders, order -> {
                ObjectNode event = StripeEvents.paid("evt_" + order, "pi_" + order, 100);
                StripeEvents.object(event).putObject("metadata").put("order_id", order);
                return semel.deliver("stripe", Gateway.STRIPE, event.toString());
            });
            Changes.assertInStep(semel);
            String changes = semel.cluster().topics().changes();
            String again = Servers.freshName();

            // An order that another transaction is shipping stops the service in mid-batch, where it is killed.
            warehouse.run(sql -> sql.update("CREATE TABLE public.handled (key text PRIMARY KEY)"));
            try (java.sql.Connection blocker = java.sql.DriverManager.getConnection(url);
                    java.sql.Statement statement = blocker.createStatement()) {
                blocker.setAutoCommit(false);
                statement.execute("INSERT INTO handled VALUES ('ship/order-300')");
                Process crashing = shipping(semel, url, changes);
                try {
                    soon().until(() -> shipped.get().size() > 10);
                } finally {
                    crashing.destroyForcibly().waitFor();
                }
                assertThat(shipped.get()).hasSizeLessThan(orders.size());
            }
            assertThat(semel.run("replay", "--from", "changes", "--since", "1d", "--to-topic", again)
                            .out())
                    .contains("600 sent");
            Process service = shipping(semel, url, changes, again);
            try (Admin admin = semel.cluster().admin()) {
                Map<TopicPartition, Long> ends = AdminCalls.endOffsets(
                        admin,
                        Stream.of(changes, again)
                                .flatMap(topic -> AdminCalls.partitions(admin, topic).stream())
                                .toList(),
                        Duration.ofSeconds(30));
                soon().until(
                                () -> AdminCalls.answer(admin.listConsumerGroupOffsets("shipping")
                                        .partitionsToOffsetAndMetadata()),
                                read -> ends.entrySet().stream()
                                        .allMatch(end -> read.containsKey(end.getKey())
                                                && read.get(end.getKey()).offset() >= end.getValue()));
            } finally {
                service.destroyForcibly().waitFor();
            }

            assertThat(shipped.get()).containsExactlyInAnyOrderElementsOf(orders);
            assertThat(semel.records(topics -> again))
                    .allMatch(record -> record.headers().lastHeader("ce_replay") != null);
            semel.assertWhole();
        }
    }

    /** By the command in the manual. */
    private static Process shipping(Deployment semel, String databaseUrl, String... topics) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                "cli/target/semel.jar",
                "example-consumer/src/main/java/dev/semel/example/Shipping.java",
                semel.cluster().bootstrapServers(),
                databaseUrl));
        command.addAll(List.of(topics));
        return new ProcessBuilder(command)
                .directory(Machine.ROOT.toFile())
                .redirectErrorStream(true)
                .redirectOutput(semel.folder().resolve("shipping.log").toFile())
                .start();
    }
}
