package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.common.RoleName;
import dev.semel.database.Database;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import dev.semel.system.cluster.Compose;
import dev.semel.system.cluster.Instance;
import dev.semel.system.cluster.RawClient;
import dev.semel.system.rig.Program;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The roles apart, as docker-compose.yml starts them. */
class ComposeTest {
    private static final Compose COMPOSE = new Compose();

    /** In the worst order: each role before what it depends on. */
    @BeforeAll
    static void start() {
        assertThat(COMPOSE.start("secrets").awaitExit()).isZero();
        assertThat(COMPOSE.roles())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(RoleName.values()).map(String::valueOf).toList());
        COMPOSE.roles().forEach(COMPOSE::start);
        for (String role : COMPOSE.roles()) {
            eventually()
                    .until(() -> Http.get(COMPOSE.port(role, 8081), "/health/liveness", Map.of())
                                    .status()
                            == 200);
            assertThat(COMPOSE.isHealthy(role))
                    .as(role + " is ready without its servers")
                    .isFalse();
        }
        eventually()
                .untilAsserted(() ->
                        assertThat(deliver("evt_early").header("Retry-After")).isEqualTo("5"));

        COMPOSE.startKafka();
        eventually().until(() -> deliver("evt_without_a_database").status() == 200);
        COMPOSE.startDatabase();
        COMPOSE.roles().forEach(role -> eventually().until(() -> COMPOSE.isHealthy(role)));
    }

    @AfterAll
    static void stop() {
        COMPOSE.close();
    }

    @Test
    void eventThatAnOperatorSendsThreeTimesIsBookedOnce() {
        Program.Result sent = new Program(
                        COMPOSE.folder(),
                        Map.of(
                                "SEMEL_URL",
                                "http://127.0.0.1:" + COMPOSE.port("api", 8081),
                                "SEMEL_TOKEN",
                                COMPOSE.secret("api-secrets/operator-token")),
                        "send",
                        "shop-adyen",
                        "--times",
                        3,
                        "--json")
                .finish();

        assertThat(sent.status()).as(sent.error()).isZero();
        String search = "/v1/payments?provider_id="
                + sent.json().at("/events/0/provider_id").asText();
        eventually()
                .untilAsserted(() -> assertThat(get(search, "shop-key").path("data"))
                        .singleElement()
                        .matches(payment -> payment.path("captured").equals(payment.path("amount"))
                                && payment.path("captured").asLong() > 0));
        eventually()
                .untilAsserted(
                        () -> assertThat(get("/admin/status", "operator-token").toString())
                                .contains("\"healthy\":true"));
    }

    @Test
    void everyRoleHasMetricsOnItsPrivatePortAndLogsJson() {
        for (String role : COMPOSE.roles()) {
            eventually()
                    .untilAsserted(() -> assertThat(Http.get(COMPOSE.port(role, 8081), "/metrics", Map.of())
                                    .body())
                            .contains("semel_role_state{role=\"%s\",state=\"up\"} 1.0".formatted(role)));
            assertThat(COMPOSE.process(role).output().lines().map(line -> Json.read(line, JsonNode.class)))
                    .isNotEmpty()
                    .allMatch(
                            line -> line.hasNonNull("time") && line.hasNonNull("level") && line.hasNonNull("message"));
        }
        assertThat(Http.get(COMPOSE.port("ingest", 8080), "/metrics", Map.of()).status())
                .isEqualTo(404);
        assertThat(Http.get(COMPOSE.port("ledger", 8081), "/admin/status", Map.of())
                        .status())
                .isEqualTo(404);
    }

    @Test
    void statusTellsWhyARoleInAnotherProcessHasHaltedAndWhenItIsGone() {
        try (Database database = new Database(COMPOSE.database(), "test", 1)) {
            database.run(sql -> sql.update("UPDATE positions SET topic_id = 'another ' || topic_id"));
            eventually().untilAsserted(() -> assertThat(stage("ledger")).contains("HALTED", "deleted and made again"));

            assertThat(COMPOSE.process("ledger").stop()).isZero();
            eventually().untilAsserted(() -> assertThat(stage("ledger")).contains("No instance is running"));

            database.run(sql -> sql.update("UPDATE positions SET topic_id = replace(topic_id, 'another ', '')"));
        }
        COMPOSE.process("ledger").start();
        eventually().untilAsserted(() -> assertThat(stage("ledger")).contains("UP"));
    }

    @Test
    void sigtermFailsNoRequest() throws IOException {
        int port = COMPOSE.port("ingest", 8080);
        AtomicBoolean balancerSends = new AtomicBoolean(true);
        AtomicInteger sent = new AtomicInteger();
        CompletableFuture<List<List<Integer>>> load =
                CompletableFuture.supplyAsync(() -> Machine.inParallel(4, List.of(1, 2, 3, 4), client -> {
                    List<Integer> statuses = new ArrayList<>();
                    while (balancerSends.get()) {
                        statuses.add(deliver("evt_" + sent.incrementAndGet()).status());
                    }
                    return statuses;
                }));
        eventually().until(() -> sent.get() > 50);
        SignedRequest slow = signed("evt_slow");
        try (RawClient upload = new RawClient(port)) {
            upload.head(
                    "shop-stripe",
                    slow.headers(),
                    "Content-Length: " + slow.body().length());

            COMPOSE.process("ingest").signal("TERM");
            soon().pollInterval(Duration.ofMillis(20))
                    .until(() -> Http.get(port, "/health/readiness", Map.of()).status() == 503);
            balancerSends.set(false);
            soon().until(() -> Http.get(port, "/health/liveness", Map.of()).status() == 0);

            upload.write(slow.body());
            assertThat(upload.status())
                    .as("a request that ends after the port has closed")
                    .isEqualTo(200);
        }
        assertThat(load.join().stream().flatMap(List::stream)).containsOnly(200);
        assertThat(COMPOSE.process("ingest").awaitExit()).isZero();
        COMPOSE.process("ingest").start();
        eventually().until(() -> COMPOSE.isHealthy("ingest"));
    }

    private static ConditionFactory eventually() {
        return Instance.eventually();
    }

    private static SignedRequest signed(String id) {
        return Signer.sign(
                Gateway.STRIPE,
                COMPOSE.secret("webhook-secrets/stripe"),
                new Webhook(id, StripeEvents.paid(id, "pi_" + id, 100).toString()),
                Instant.now());
    }

    private static Http.Answer deliver(String id) {
        SignedRequest signed = signed(id);
        return Http.post(COMPOSE.port("ingest", 8080), "/webhooks/shop-stripe", signed.headers(), signed.body());
    }

    private static JsonNode get(String path, String secret) {
        return Http.get(
                        COMPOSE.port("api", 8081),
                        path,
                        Map.of("Authorization", "Bearer " + COMPOSE.secret("api-secrets/" + secret)))
                .json();
    }

    private static String stage(String name) {
        return get("/admin/status", "operator-token")
                .path("stages")
                .valueStream()
                .filter(stage -> stage.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow()
                .toString();
    }
}
