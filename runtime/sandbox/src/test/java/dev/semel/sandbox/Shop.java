package dev.semel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.stripe.StripeClient;
import com.stripe.param.PaymentIntentCreateParams;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** A merchant with a sandbox of its own, clients for it, and a webhook endpoint. */
final class Shop implements AutoCloseable {
    static final String SECRET = "00ff10a5";
    static final Delays QUICK = new Delays(Duration.ofMillis(20), Duration.ofMillis(20), Duration.ofMillis(20));
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final MovableClock clock = new MovableClock();
    final AtomicInteger webhooksToRefuse = new AtomicInteger();
    final List<SignedRequest> inbox = Collections.synchronizedList(new ArrayList<>());
    final Sandbox sandbox;
    final StripeClient stripe;
    private final HttpServer endpoint;

    record Answer(HttpResponse<String> response) {
        int status() {
            return response.statusCode();
        }

        String at(String pointer) {
            return SandboxJson.parse(response.body()).at(pointer).asText();
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }
    }

    Shop(Delays delays) throws IOException {
        sandbox = Sandbox.builder().seed(1).clock(clock).delays(delays).start();
        stripe = client(sandbox.apiKey(Gateway.STRIPE));
        endpoint = HttpServer.create(new InetSocketAddress(sandbox.url().getHost(), 0), 0);
        endpoint.createContext("/", this::receive);
        endpoint.start();
        for (Gateway gateway : Gateway.values()) {
            sandbox.webhooks()
                    .sendTo(
                            gateway,
                            URI.create(
                                    "http://127.0.0.1:" + endpoint.getAddress().getPort()),
                            SECRET);
        }
    }

    StripeClient client(String apiKey) {
        return StripeClient.builder()
                .setApiKey(apiKey)
                .setApiBase(sandbox.url().toString())
                .setMaxNetworkRetries(0)
                .build();
    }

    static PaymentIntentCreateParams.Builder order(String orderId, String card) {
        return PaymentIntentCreateParams.builder()
                .setAmount(5000L)
                .setCurrency("eur")
                .setPaymentMethod(card)
                .setConfirm(true)
                .setCaptureMethod(PaymentIntentCreateParams.CaptureMethod.AUTOMATIC)
                .putMetadata("order_id", orderId);
    }

    /** Pays 50.00 over plain HTTP, where nothing retries unseen. The key doubles as the order ID. */
    Answer pay(Gateway gateway, String key, String card) throws IOException, InterruptedException {
        return gateway == Gateway.STRIPE
                ? post(
                        gateway,
                        "/v1/payment_intents",
                        key,
                        "amount=5000&currency=eur&confirm=true&capture_method=automatic&payment_method=" + card
                                + "&metadata[order_id]=" + key)
                : post(gateway, "/v72/payments", key, adyenPayment(key, card).toString());
    }

    static ObjectNode adyenPayment(String reference, String card) {
        ObjectNode body = adyenBody(reference, 5000).put("returnUrl", "https://shop.example/back");
        body.putObject("paymentMethod").put("type", "scheme").put("storedPaymentMethodId", card);
        return body;
    }

    static ObjectNode adyenBody(String reference, long amount) {
        ObjectNode body = SandboxJson.object().put("merchantAccount", "Shop").put("reference", reference);
        body.putObject("amount").put("currency", "EUR").put("value", amount);
        return body;
    }

    Answer post(Gateway gateway, String path, String key, String body) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(sandbox.url().resolve(path))
                .header("Authorization", "Bearer " + sandbox.apiKey(gateway))
                .header("X-API-Key", sandbox.apiKey(gateway))
                .header("Idempotency-Key", key)
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    Answer send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return new Answer(HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    }

    Paid onlyPayment() {
        assertThat(sandbox.books().payments()).hasSize(1);
        return sandbox.books().payments().get(0);
    }

    /** Waits for quiet, then empties the inbox. */
    List<SignedRequest> takeWebhooks() throws InterruptedException {
        assertThat(sandbox.webhooks().awaitDelivered(Duration.ofSeconds(60))).isTrue();
        List<SignedRequest> taken = List.copyOf(inbox);
        inbox.clear();
        return taken;
    }

    List<String> takeStripeTypes() throws InterruptedException {
        return takeWebhooks().stream()
                .map(request -> SandboxJson.parse(request.body()).path("type").asText())
                .toList();
    }

    List<JsonNode> takeAdyenItems() throws InterruptedException {
        return takeWebhooks().stream()
                .map(request -> SandboxJson.parse(request.body()).at("/notificationItems/0/NotificationRequestItem"))
                .toList();
    }

    List<String> takeAdyenOutcomes() throws InterruptedException {
        return takeAdyenItems().stream()
                .map(item -> item.path("eventCode").asText() + " "
                        + item.path("success").asText())
                .toList();
    }

    @Override
    public void close() {
        sandbox.close();
        endpoint.stop(0);
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            boolean refuse = webhooksToRefuse.getAndDecrement() > 0;
            if (!refuse) {
                inbox.add(new SignedRequest(
                        Map.of(
                                "Stripe-Signature",
                                Objects.toString(exchange.getRequestHeaders().getFirst("Stripe-Signature"), "")),
                        body));
            }
            exchange.sendResponseHeaders(refuse ? 503 : 200, -1);
        }
    }
}
