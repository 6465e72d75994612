package dev.semel.testing;

import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.sandbox.BalanceMovement;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Paid;
import dev.semel.sandbox.Sandbox;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A merchant's client for the payments API, whose providers are the sandbox. */
public class Merchant {
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final Installation semel;
    private final Sandbox sandbox;

    public Merchant(Installation semel, Sandbox sandbox) {
        this.semel = semel;
        this.sandbox = sandbox;
    }

    /** Starts a sandbox, makes it the sources' API, and has it send its webhooks to the port. */
    public static Sandbox startSandbox(Sandbox.Builder builder, TestConfig config, int webhookPort) {
        Sandbox sandbox = Machine.io(builder::start);
        for (Gateway gateway : Gateway.values()) {
            String source = Installation.sourceOf(gateway);
            config.section("/sources/" + source + "/api")
                    .put("key", sandbox.apiKey(gateway))
                    .put("url", sandbox.url().toString())
                    .put("timeout", "8s")
                    .put("look-ups-per-second", 500);
            sandbox.webhooks()
                    .sendTo(
                            gateway,
                            URI.create("http://127.0.0.1:%d/webhooks/%s".formatted(webhookPort, source)),
                            Installation.SECRET);
        }
        return sandbox;
    }

    public Sandbox sandbox() {
        return sandbox;
    }

    public static String fresh() {
        return "n" + NAMES.incrementAndGet();
    }

    public static ObjectNode order(Gateway gateway, String method) {
        return Json.object()
                .put("source", Installation.sourceOf(gateway))
                .put("order_id", "order-" + fresh())
                .put("amount", 5_000)
                .put("currency", "EUR")
                .put("payment_method", method);
    }

    /** A payment that the shopper's browser is to finish. */
    public static ObjectNode checkout(Gateway gateway) {
        return order(gateway, null).put("confirm", false).put("return_url", "https://shop.example/back");
    }

    /** Submits the sandbox's card form, as a browser would. Answers with where the browser is sent next. */
    public URI payInBrowser(JsonNode checkout, String card) {
        JsonNode action = checkout.path("next_action");
        String field = action.has("client_secret") ? "client_secret" : "sessionData";
        String form = "payment_method=%s&return_url=https://shop.example/back&%s=%s"
                .formatted(card, field, URLEncoder.encode(action.path(field).asText(), UTF_8));
        return follow(sandbox.url().resolve("/shopper/pay"), form);
    }

    /** Answers the bank's 3-D Secure page. Answers with the shop's address that the browser returns to. */
    public URI answerBank(URI page, boolean approve) {
        return follow(approve ? page : URI.create(page + "?fail"), "");
    }

    private static URI follow(URI page, String form) {
        Http.Answer answer =
                Http.post(page.getPort(), page.toString().replaceFirst("http://[^/]+", ""), Map.of(), form);
        assertThat(answer.status()).as(answer.body()).isEqualTo(303);
        return URI.create(answer.header("Location"));
    }

    public Http.Answer post(String path, String key, Object body) {
        return Http.post(
                semel.apiPort(),
                path,
                Map.of("Authorization", "Bearer " + Installation.API_KEY, "Idempotency-Key", key),
                body.toString());
    }

    public Http.Answer pay(String key, Object body) {
        return post("/v1/payments", key, body);
    }

    /** Repeats a request, as a client should, until its outcome is settled. */
    public JsonNode settle(String path, String key, Object body) {
        return soon().until(() -> post(path, key, body), answer -> {
                    assertThat(answer.status())
                            .as(answer.body())
                            .matches(status -> status == 201
                                    || status == 202
                                    || status == 503
                                    || answer.body().contains("key_in_use"));
                    return answer.status() == 201;
                })
                .json();
    }

    public JsonNode paid(ObjectNode order) {
        return settle("/v1/payments", fresh(), order);
    }

    public static String path(JsonNode payment, String rest) {
        return "/v1/payments/" + payment.path("id").asText() + rest;
    }

    public List<BalanceMovement> debitsOf(JsonNode order) {
        String name = order.path("order_id").asText();
        Set<String> payments = sandbox.books().authorisations().stream()
                .filter(hold -> name.equals(hold.metadata().get("order_id")))
                .map(BalanceMovement::paymentId)
                .collect(Collectors.toSet());
        return sandbox.books().debits().stream()
                .filter(debit -> payments.contains(debit.paymentId()))
                .toList();
    }

    public void awaitWebhooks() {
        assertThat(Machine.io(() -> sandbox.webhooks().awaitDelivered(Duration.ofMinutes(3))))
                .isTrue();
        semel.drain();
    }

    /** The ledger holds exactly the sandbox's payments, which knows an Adyen order by its whole reference. */
    public void assertBooks() {
        assertBooks(List.of());
    }

    /** Likewise, beside payments that the sandbox knows nothing of. */
    public void assertBooks(List<Paid> others) {
        Traffic.assertBooks(
                semel,
                Stream.concat(
                                others.stream(),
                                sandbox.books().payments().stream()
                                        .map(paid -> new Paid(
                                                paid.providerId(),
                                                paid.orderId().replaceFirst("^semel_\\w+-", ""),
                                                paid.state(),
                                                paid.currency(),
                                                paid.captured(),
                                                paid.refunded(),
                                                paid.chargedBack())))
                        .toList());
    }
}
