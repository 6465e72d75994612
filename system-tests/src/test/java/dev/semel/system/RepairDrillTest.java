package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.config.DatabaseSettings;
import dev.semel.database.Database;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Paid;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Changes;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Follows;
import dev.semel.system.rig.Manual;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.Traffic;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The runbook's drills that repair a running installation. They share one, and each leaves its books right. */
class RepairDrillTest {
    @AutoClose
    private static final Shop shop =
            Shop.of(Deployment.onSharedServers(), Sandbox.builder().seed(2));

    private static final Deployment semel = shop.semel();
    private static LocalDate firstDay;

    /** The payments that were sent as webhooks, without the sandbox. */
    private static final List<Paid> sent = new ArrayList<>();

    @RegisterExtension
    final Manual manual = new Manual().at(semel).fill("shop-stripe", "stripe").fill("shop-adyen", "adyen-automatic");

    @BeforeAll
    static void start() {
        firstDay = LocalDate.now(ZoneOffset.UTC);
        semel.start();
    }

    @Test
    @Follows(heading = "2. The dedup state and its changelog were lost")
    void dedupStateAndItsChangelogLost() {
        Traffic traffic = send(new Traffic(2, 15, Gateway.STRIPE));
        try (Admin admin = semel.cluster().admin()) {
            AdminCalls.answer(
                    admin.deleteTopics(List.of(semel.cluster().topics().dedupChangelog()))
                            .all());
        }
        soon().until(() -> semel.log().contains("the store is built again"));
        traffic.sendTo(semel);
        semel.drain();

        manual.typeNextBlock();

        assertThat(eventIds(semel.cluster().topics().clean()))
                .filteredOn(traffic.eventIds()::contains)
                .hasSize(2 * traffic.eventIds().size());
        shop.assertBooks(sent);
        String again = Servers.freshName();
        semel.job("/replay?to_topic=" + again, "");
        soon().untilAsserted(() ->
                assertThat(eventIds(again)).containsAll(traffic.eventIds()).doesNotHaveDuplicates());
    }

    @Test
    @Follows(heading = "3. A secret was wrong for an hour")
    void wrongSecretForAnHourThenBackfill() {
        shop.payAtStripe("acct_connected");
        shop.awaitWebhooks();
        int booked = semel.all("/v1/payments?limit=500").size();
        semel.section("/sources/stripe").put("secrets", "whsec_wrong");
        semel.reload();
        assertThat(semel.deliver(
                                "stripe",
                                Gateway.STRIPE,
                                StripeEvents.paid("evt_refused", "pi_refused", 1)
                                        .toString())
                        .status())
                .isEqualTo(401);
        // The provider has given up on these by the time that the secret is right.
        shop.sandbox().webhooks().setEnabled(false);
        List<String> accounts = List.of("", "acct_connected", "", "acct_new");
        IntStream.range(0, 90).forEach(i -> shop.payAtStripe(accounts.get(i % 4)));
        assertThat(semel.all("/v1/payments?limit=500")).hasSize(booked);
        semel.section("/sources/stripe").put("secrets", Deployment.SECRET);
        semel.reload();
        shop.sandbox().faults().forceNext(Fault.RATE_LIMITED);

        List<Manual.Typed> printed = manual.typeNextBlock();

        String preview = printed.get(0).first();
        assertThat(preview)
                .containsPattern("lacked \\d{3}\\.")
                .isEqualTo(printed.get(0).second());
        assertThat(printed.get(1).first()).startsWith(preview.strip().replaceFirst("\\.$", ", "));
        semel.job("/sources/stripe/backfill?since=2h&sub_accounts=acct_new", "");
        semel.drain();
        shop.assertBooks(sent);
        JsonNode tooFar = semel.job("/sources/stripe/backfill?since=40d", "");
        assertThat(tooFar.path("missing").asLong()).isZero();
        assertThat(tooFar.hasNonNull("unreachable_before")).isTrue();
        assertThat(semel.admin("/sources/adyen-manual/backfill?since=1h", "").body())
                .contains("semel reconcile");

        semel.section("/sources/stripe/api").put("backfill-every", "2s");
        semel.reload();
        String missed = shop.payAtStripe("acct_connected");
        soon().until(() ->
                semel.all("/v1/payments?state=SUCCEEDED&provider_id=" + missed).size() == 1);
        thinEventIsCompleted();
        semel.section("/sources/stripe/api").remove("backfill-every");
        semel.reload();
        shop.sandbox().webhooks().setEnabled(true);
        assertThat(semel.all("/admin/cases?state=open"))
                .noneMatch(found -> found.path("source").asText().equals("stripe"));
        semel.assertWhole();
    }

    private static void thinEventIsCompleted() {
        String intent = shop.payAtStripe("");
        ObjectNode thin = Json.object()
                .put("id", "evt_thin")
                .put("object", "v2.core.event")
                .put("type", "v1.payment_intent.succeeded")
                .put("livemode", false);
        thin.putObject("related_object")
                .put("id", intent)
                .put("type", "payment_intent")
                .put("url", "/v1/payment_intents/" + intent);
        semel.book(thin);

        soon().until(() -> semel.all("/v1/payments?any_id=evt_thin").size() == 1);
        assertThat(semel.history(intent)
                        .path("events")
                        .valueStream()
                        .filter(event -> event.path("id").asText().equals("evt_thin"))
                        .findFirst()
                        .orElseThrow()
                        .toString())
                .contains("captured in all 9.00 EUR");
    }

    @Test
    @Follows(heading = "4. The capture mode was wrong for a day")
    void wrongCaptureModeForADayThenReplay() {
        semel.section("/sources/adyen-automatic").put("capture", "manual");
        semel.reload();
        send(new Traffic(7, 30, Gateway.ADYEN_AUTOMATIC));
        JsonNode wrong = semel.get("/v1/balances");
        semel.section("/sources/adyen-automatic").put("capture", "automatic");
        semel.reload();

        List<Manual.Typed> printed = manual.typeNextBlock();

        Manual.Typed preview = printed.get(0);
        assertThat(preview.first())
                .containsPattern("\\d\\d payments would change")
                .isEqualTo(preview.second());
        assertThat(printed.get(1).first().lines())
                .containsExactlyInAnyOrderElementsOf(preview.first()
                        .replace("would change", "changed")
                        .replace("would move", "moved")
                        .lines()
                        .toList());
        assertThat(printed.get(1).second()).contains(" 0 payments changed");
        assertThat(semel.get("/v1/balances")).isNotEqualTo(wrong);
        shop.assertBooks(sent);
        assertThat(semel.job("/replay?source=adyen-automatic&from=raw&dry_run=true", "")
                        .path("changed")
                        .asInt())
                .isZero();
        assertThat(semel.get("/admin/audit?action=replay").path("data").findValuesAsText("operator"))
                .containsOnly("oncall");

        semel.section("/sources/adyen-automatic/capture-from").put(Instant.now().toString(), "manual");
        semel.reload();
        assertThat(semel.job("/replay?source=adyen-automatic", "")
                        .path("changed")
                        .asInt())
                .as("a real change of mode leaves the past alone")
                .isZero();
        semel.section("/sources/adyen-automatic").remove("capture-from");
        semel.reload();
        Changes.assertInStep(semel);
        assertThat(Changes.read(semel, Topics::changes).stream()
                        .map(change -> change.path("cause").asText()))
                .contains("webhook", "replay");
    }

    @Test
    @Follows(heading = "5. A downstream service needs yesterday again")
    void downstreamServiceCrashesAndThenNeedsYesterdayAgain() throws Exception {
        DatabaseSettings settings = Servers.shared().newDatabase();
        String url = settings.url() + "?user=" + Servers.shared().user() + "&password="
                + Servers.shared().password();
        try (Database warehouse = new Database(settings, "test", 1)) {
            Supplier<List<String>> shipped = () -> warehouse.transaction(sql -> sql.exists(
                            "SELECT WHERE to_regclass('public.shipments') IS NOT NULL")
                    ? sql.list("SELECT order_id FROM public.shipments WHERE order_id LIKE 'parcel-%'", String.class)
                    : List.of());
            List<String> orders =
                    IntStream.range(0, 600).mapToObj(i -> "parcel-" + i).toList();
            // The other merchant's, so that the shop's books stay as the other drills know them.
            Machine.inParallel(8, orders, order -> {
                ObjectNode event = StripeEvents.paid("evt_" + order, "pi_" + order, 100);
                StripeEvents.object(event).putObject("metadata").put("order_id", order);
                return semel.deliver("rival-stripe", Gateway.STRIPE, event.toString());
            });
            semel.drain();
            soon().until(() -> semel.sql(sql -> !sql.exists("SELECT FROM outbox")));
            String changes = semel.cluster().topics().changes();

            // An order that another transaction is shipping stops the service in mid-batch, where it is killed.
            warehouse.run(sql -> sql.update("CREATE TABLE public.handled (key text PRIMARY KEY)"));
            try (Connection blocker = DriverManager.getConnection(url);
                    Statement statement = blocker.createStatement()) {
                blocker.setAutoCommit(false);
                statement.execute("INSERT INTO handled VALUES ('ship/parcel-300')");
                Process crashing = shipping(url, changes);
                try {
                    soon().until(() -> shipped.get().size() > 10);
                } finally {
                    crashing.destroyForcibly().waitFor();
                }
                assertThat(shipped.get()).hasSizeLessThan(orders.size());
            }

            String name = Servers.freshName();
            List<Manual.Typed> printed = manual.fill("--since 2026-03-30", "--since " + firstDay)
                    .fill("2026-03-30", LocalDate.now(ZoneOffset.UTC))
                    .fill("shipping.", name + ".")
                    .typeNextBlock();

            String again = name + ".changes.replay";
            assertThat(printed)
                    .allSatisfy(line ->
                            assertThat(line.second()).startsWith("0 sent").contains("--again"));
            assertThat(eventIds(name + ".replay"))
                    .doesNotHaveDuplicates()
                    .hasSameElementsAs(eventIds(semel.cluster().topics().clean()));
            assertThat(semel.records(topics -> again))
                    .hasSameSizeAs(semel.records(Topics::changes))
                    .allMatch(record -> record.headers().lastHeader("ce_replay") != null);
            Program.Result mixed = semel.run("replay", "--to-topic", again);
            assertThat(mixed.status()).isEqualTo(2);
            assertThat(mixed.error()).contains("holds payment changes");

            Process service = shipping(url, changes, again);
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
        }
    }

    @Test
    @Follows(heading = "8. An operator gave the wrong outcome")
    void wrongOutcomeIsTakenBack() {
        shop.sandbox().webhooks().setEnabled(true);
        ObjectNode order = Shop.order(Gateway.STRIPE, "pm_sandbox_error_without_effect");
        String payment = shop.pay(Shop.fresh(), order).json().path("id").asText();
        semel.sql(sql -> sql.update(
                "UPDATE operations SET created_at = now() - interval '25 hours', resendable = true, next_at = now() WHERE payment_id = ?",
                payment));
        String found = soon().until(
                        () -> semel.all("/admin/cases?state=open&kind=unresolved_payment"), cases -> cases.size() == 1)
                .get(0)
                .path("id")
                .asText();
        ObjectNode wrong = Json.object().put("reason", "Seen in the dashboard").put("decision", "succeeded");
        wrong.putArray("ids").add(found);
        semel.job("/cases/resolve", wrong);
        assertThat(semel.get("/v1/payments/" + payment).path("captured").asLong())
                .isEqualTo(5_000);

        manual.fill("CASE", found).fill("PAYMENT", payment).typeNextBlock();

        assertThat(semel.get("/v1/payments/" + payment).path("state").asText()).isEqualTo("FAILED");
        shop.assertBooks(sent);
    }

    private static Traffic send(Traffic traffic) {
        sent.addAll(traffic.sendTo(semel).paid());
        semel.drain();
        return traffic;
    }

    private static List<String> eventIds(String topic) {
        return semel.records(topics -> topic).stream()
                .map(record -> Envelope.of(record).eventId())
                .toList();
    }

    /** By the command in the manual. */
    private static Process shipping(String databaseUrl, String... topics) throws IOException {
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
