package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.semel.common.Json;
import dev.semel.common.Threads;
import dev.semel.config.Secret;
import dev.semel.providers.Request;
import dev.semel.providers.source.Signing;
import dev.semel.system.console.Visitor;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.testing.Http;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every provider from the command line to the ledger, and a source's life while Semel runs. */
class ProvidersTest {
    private static final String BODY = "{\"event\":\"payment.downtime.started\"}";
    private static final List<String> MOLLIE_REFUNDS = new CopyOnWriteArrayList<>();

    private static Deployment semel;
    private static HttpServer apis;

    @BeforeAll
    static void start() throws IOException {
        apis = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        apis.createContext("/", ProvidersTest::answerAsGoCardless);
        apis.createContext("/v2/payments", ProvidersTest::answerAsMollie);
        apis.start();
        semel = Deployment.onSharedServers();
        semel.source("debits", "shop", "gocardless")
                .putObject("api")
                .put("key", "sandbox_token")
                .put("url", "http://127.0.0.1:" + apis.getAddress().getPort());
        Stream.of("razorpay", "paddle", "paystack", "gocardless", "standard-webhooks", "checkout", "mollie", "paypal")
                .forEach(provider -> semel.source(provider, "shop", provider));
        semel.source("classic", "shop", "mollie")
                .put("classic-per-minute", 3)
                .<ObjectNode>without("secrets")
                .putObject("api")
                .put("key", "test_key")
                .put("url", "http://127.0.0.1:" + apis.getAddress().getPort());
        semel.source("square", "shop", "square").put("url", "https://shop.example/square");
        semel.source("hmac", "shop", "hmac").setAll(Json.read("""
                {"signature": {"header": "X-Signature"}, "amounts": "major", "currency": "KES",
                 "fields": {"event-id": "/id", "payment-id": "/payment", "amount": "/amount", "refund-id": "/id", "dispute-id": "/id"},
                 "events": {"paid": "captured", "reversed": "refunded", "recalled": "charged-back"}}""", ObjectNode.class));
        semel.file("rotating.secret", "first\n");
        semel.source("rotating", "shop", "razorpay").put("secrets", "${file:rotating.secret}");
        semel.source("refusing", "shop", "razorpay").put("secrets", "its own");
        semel.start();
    }

    @AfterAll
    static void stop() {
        semel.close();
        apis.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"razorpay", "square", "paddle", "paystack", "hmac", "checkout", "mollie", "paypal"})
    void examplesSentBackwardsAndTwiceAreBookedOnce(String source) {
        send(source, "dispute");
        send(source, "refund");
        String id = send(source, "payment").at("/events/0/provider_id").asText();
        semel.drain();

        assertThat(semel.all("/v1/payments?provider_id=" + id))
                .filteredOn(payment -> payment.path("source").asText().equals(source))
                .extracting(
                        payment -> payment.path("state").asText(),
                        payment -> payment.path("captured").asLong(),
                        payment -> payment.path("refunded").asLong(),
                        payment -> payment.path("charged_back").asLong())
                .containsExactly(tuple("PARTIALLY_REFUNDED", 5000L, 1500L, 3500L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gocardless", "standard-webhooks"})
    void eventsWithoutAmountsReachTheCleanTopicOnceAndBookNothing(String source) {
        String id = semel.run("send", source, "--times", 3, "--json")
                .json()
                .at("/events/0/id")
                .asText();
        semel.drain();

        assertThat(semel.records(Topics::clean))
                .map(Envelope::of)
                .filteredOn(event -> event.source().equals(source))
                .extracting(Envelope::eventId)
                .containsExactly(id);
        assertThat(semel.all("/v1/payments"))
                .noneMatch(payment -> payment.path("source").asText().equals(source));
        assertThat(semel.all("/admin/cases")).isEmpty();
    }

    @Test
    void unknownEventTypeShowsInTheStatusTheMetricsAndTheConsoleAsText() {
        String body = "{\"event\":\"<b>teleported\"}";
        Request request = Signing.of("paystack", new Secret(Deployment.SECRET), URI.create("https://shop.example"))
                .sign("1", body.getBytes(UTF_8), Instant.now());
        Http.post(semel.webhookPort(), "/webhooks/paystack", request.headers(), body);
        semel.drain();

        assertThat(semel.run("status").out()).containsPattern("paystack +<b>teleported +1 ");
        assertThat(semel.run("status", "--json").json().path("unknown_event_types"))
                .extracting(
                        count -> count.path("source").asText(),
                        count -> count.path("type").asText(),
                        count -> count.path("events").asInt())
                .contains(tuple("paystack", "<b>teleported", 1));
        assertThat(Visitor.signedIn(semel, Deployment.TOKEN).get("/").body())
                .contains("Unknown event types", "&lt;b&gt;teleported");
        soon().untilAsserted(() -> assertThat(
                        Http.get(semel.apiPort(), "/metrics", Map.of()).body())
                .contains("semel_unknown_type_events{source=\"paystack\",type=\"<b>teleported\"} 1"));
    }

    @Test
    void amountThatAnEventLacksIsLookedUp() {
        String id = send("debits", "payment").at("/events/0/provider_id").asText();

        soon().untilAsserted(() ->
                assertThat(semel.payment(id).path("captured").asLong()).isEqualTo(1234));
    }

    @Test
    void classicWebhookIsNeverADuplicateAndAFloodOfThemGets503() {
        IntSupplier deliver = () -> Http.post(
                        semel.webhookPort(),
                        "/webhooks/classic",
                        Map.of("Content-Type", "application/x-www-form-urlencoded"),
                        "id=tr_classic")
                .status();

        assertThat(deliver.getAsInt()).isEqualTo(200);
        soon().untilAsserted(() -> assertThat(
                        semel.payment("tr_classic").path("captured").asLong())
                .isEqualTo(5000));
        MOLLIE_REFUNDS.add("re_1");
        assertThat(deliver.getAsInt()).isEqualTo(200);
        soon().untilAsserted(() -> assertThat(
                        semel.payment("tr_classic").path("refunded").asLong())
                .isEqualTo(1500));

        assertThat(IntStream.generate(deliver).limit(10).boxed().toList()).containsOnly(200, 503);
    }

    @Test
    void editThatGivesAnAccountToAnotherMerchantIsNotTakenUp() {
        semel.section("/sources/paddle").put("merchant", "rival");
        semel.configFile();
        soon().until(() -> configuration().path("rejected").asText().contains("paddle"));
        assertThat(source("paddle").path("merchant").asText()).isEqualTo("shop");

        semel.section("/sources/paddle").put("merchant", "shop");
        semel.configFile();
        soon().until(() -> !configuration().hasNonNull("rejected"));
    }

    @Test
    void secretsAndSourcesReloadWithoutADroppedRequest() throws Exception {
        AtomicBoolean running = new AtomicBoolean(true);
        CompletableFuture<Set<Integer>> statuses = CompletableFuture.supplyAsync(() -> {
            Set<Integer> seen = new HashSet<>();
            while (running.get()) {
                seen.add(deliver("rotating", "first"));
                Threads.sleep(Duration.ofMillis(20));
            }
            return seen;
        });
        ArrayNode secrets =
                semel.section("/sources/rotating").putArray("secrets").add("${file:next.secret}");
        secrets.addObject()
                .put("name", "old")
                .put("value", "${file:rotating.secret}")
                .put("expires", "2999-01-01");
        semel.source("added", "shop", "razorpay");
        semel.section("/cases").put("grace", "5h");
        semel.configFile();

        soon().until(() -> configuration().path("rejected").asText().contains("next.secret, which does not exist"));
        assertThat(deliver("added", Deployment.SECRET)).isEqualTo(404);
        assertThat(semel.run("status").out()).contains("was not taken up", "next.secret");
        assertThat(semel.log()).contains("Keeping the old settings");

        semel.file("next.secret", "second");
        soon().until(() -> !configuration().hasNonNull("rejected")
                && source("rotating").path("secrets").size() == 2);
        running.set(false);
        assertThat(statuses.get()).containsExactly(200);
        assertThat(configuration().path("needs_restart"))
                .extracting(JsonNode::asText)
                .containsExactly("cases.grace");
        assertThat(semel.log()).contains("need a restart: cases.grace");
        assertLastUseOutlivesAMoveAndARestart();

        semel.file("rotating.secret", "third");
        soon().until(() -> deliver("rotating", "first") == 401);
        assertThat(List.of(
                        deliver("rotating", "second"),
                        deliver("rotating", "third"),
                        deliver("added", Deployment.SECRET)))
                .containsOnly(200);
    }

    private static void assertLastUseOutlivesAMoveAndARestart() {
        semel.program().stop();
        Instant stopped = Instant.now();
        semel.start();
        // Until then the stopped instance's own last report could be answering.
        soon().until(() -> source("rotating").path("accepted").asLong() == 0
                && source("rotating").at("/secrets/1").hasNonNull("last_used_at"));

        JsonNode secrets = source("rotating").path("secrets");
        assertThat(secrets.get(0).hasNonNull("last_used_at")).isFalse();
        assertThat(Instant.parse(secrets.at("/0/watched_since").asText())).isBefore(stopped);
        assertThat(secrets.get(1).has("id")).isFalse();
        assertThat(semel.run("status").out())
                .containsPattern("rotating +1 +not since")
                .containsPattern("rotating +2 old +20\\S+ +2999-01-01");
    }

    @Test
    void senderSeesOnly401AndTheOperatorSeesWhy() {
        Set<String> answers = new HashSet<>();
        for (Request request : List.of(signed("razorpay", Deployment.SECRET), signed("stripe", "any"))) {
            answers.add(Http.post(semel.webhookPort(), "/webhooks/refusing", request.headers(), BODY)
                    .body());
        }
        IntStream.range(0, 60)
                .forEach(noise -> answers.add(Http.post(semel.webhookPort(), "/webhooks/refusing", Map.of(), BODY)
                        .body()));
        soon().until(() -> source("refusing").at("/refused/missing_signature").asInt() == 60);

        assertThat(answers).singleElement().asString().contains("401");
        assertThat(semel.run("signature", "refusals", "refusing", "--json")
                        .json()
                        .path("data"))
                .extracting(refusal -> refusal.path("reason").asText())
                .hasSize(7)
                .endsWith("missing_signature", "other_provider", "no_secret_matches");
    }

    @Test
    void capturedRequestIsExplainedByTheServiceOrWithoutIt() {
        String header = "X-Razorpay-Signature: " + signed("razorpay", "its own").header("X-Razorpay-Signature");
        Path capture = semel.file("capture.txt", "POST /webhooks/razorpay HTTP/1.1\n" + header + "\n\n" + BODY);

        Program.Result served = semel.run("signature", "explain", "razorpay", capture);
        Program.Result local = semel.run(
                "signature",
                "explain",
                "refusing",
                semel.file("body.json", BODY),
                "-H",
                header,
                "--config",
                semel.configFile());

        assertThat(served.status()).isEqualTo(1);
        assertThat(served.out())
                .contains("another_source", "the source refusing")
                .doesNotContain("its own\"", Deployment.SECRET);
        assertThat(local)
                .extracting(Program.Result::status, Program.Result::error)
                .containsExactly(0, "");
        assertThat(semel.get("/admin/sources", Deployment.API_KEY).status()).isEqualTo(401);
        assertThat(Http.post(semel.apiPort(), "/admin/sources/razorpay/explain", Map.of(), BODY)
                        .status())
                .isEqualTo(401);
    }

    private static JsonNode send(String source, String example) {
        JsonNode sent = Http.post(
                        semel.apiPort(),
                        "/admin/sources/%s/send?times=2&example=%s".formatted(source, example),
                        Map.of("Authorization", "Bearer " + Deployment.TOKEN),
                        "")
                .json();
        assertThat(sent.path("statuses"))
                .as(sent.toString())
                .extracting(JsonNode::asInt)
                .containsExactly(200, 200);
        return sent;
    }

    private static Request signed(String provider, String secret) {
        return Signing.of(provider, new Secret(secret), URI.create("https://shop.example"))
                .sign("1", BODY.getBytes(UTF_8), Instant.now());
    }

    private static int deliver(String source, String secret) {
        return Http.post(
                        semel.webhookPort(),
                        "/webhooks/" + source,
                        signed("razorpay", secret).headers(),
                        BODY)
                .status();
    }

    private static JsonNode configuration() {
        return semel.get("/admin/sources").path("configuration");
    }

    private static JsonNode source(String name) {
        return semel.get("/admin/sources")
                .path("data")
                .valueStream()
                .filter(source -> source.path("source").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** One answer serves for both a payment and its list of events. */
    private static void answerAsGoCardless(HttpExchange exchange) throws IOException {
        ObjectNode answer = Json.object();
        answer.putArray("events");
        answer.putObject("payments")
                .put("id", exchange.getRequestURI().getPath().replaceFirst(".*/", ""))
                .put("amount", 1234)
                .put("currency", "GBP");
        try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(Json.bytes(answer));
        }
    }

    private static void answerAsMollie(HttpExchange exchange) throws IOException {
        ObjectNode payment = Json.object().put("id", "tr_classic").put("status", "paid");
        payment.putObject("amount").put("currency", "EUR").put("value", "50.00");
        MOLLIE_REFUNDS.forEach(id -> payment.withArray("/_embedded/refunds")
                .addObject()
                .put("id", id)
                .put("status", "refunded")
                .putObject("amount")
                .put("currency", "EUR")
                .put("value", "15.00"));
        try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(Json.bytes(payment));
        }
    }
}
