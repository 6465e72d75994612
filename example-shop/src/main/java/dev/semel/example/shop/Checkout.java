package dev.semel.example.shop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;

/** Every call that the shop makes to Semel. Each can be repeated, so a reload or a crash does no harm. */
record Checkout(URI semel, String apiKey, URI shop, OrderFile orders) {

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    enum Return {
        PAYING,
        DECLINED,
        UNPAID
    }

    /** Semel's answer for the order's checkout. Every tab and every reload gets the same one. */
    JsonNode open(Order order) throws IOException {
        JsonNode payment = begin(order);
        boolean isOver = outcomeOf(payment).equals("FAILED")
                || payment.at("/next_action/type").asText().equals("expired");
        Order next = order.withNewCheckout(order.teapots(), order.source());
        return isOver && replace(order, next) ? begin(next) : payment;
    }

    /** The cart changes only once its checkout is cancelled. False if that is too late, because the shopper has paid. */
    boolean replace(Order order, Order next) throws IOException {
        JsonNode payment = begin(order);
        boolean isOver = outcomeOf(payment).equals("FAILED")
                || outcomeOf(post(pathOf(payment, "/cancel"), "cancel-" + keyOf(order), Map.of()))
                        .equals("SUCCEEDED");
        if (isOver) {
            orders.save(next, false);
        }
        return isOver;
    }

    private JsonNode begin(Order order) throws IOException {
        return post(
                "/v1/payments",
                keyOf(order),
                Map.of(
                        "source", order.source(),
                        "order_id", order.id(),
                        "amount", order.total(),
                        "currency", Order.CURRENCY,
                        "confirm", false,
                        "return_url", returnUrl(order),
                        "provider_options", Map.of("metadata", Map.of("teapots", Integer.toString(order.teapots())))));
    }

    /** For a shopper who is back from the provider. This only chooses the next page: nothing ships on a browser's word. */
    Return afterReturn(Order order, Map<String, String> query) throws IOException {
        JsonNode payment = begin(order);
        if (outcomeOf(payment).equals("FAILED")) {
            return Return.UNPAID;
        }
        if (query.containsKey("resultCode")) {
            // Adyen needed no step.
            return query.get("resultCode").equals("Refused") ? Return.DECLINED : Return.PAYING;
        }
        Object step = query.containsKey("redirectResult")
                ? Map.of("details", Map.of("redirectResult", query.get("redirectResult")))
                : Map.of();
        JsonNode answer = post(pathOf(payment, "/details"), UUID.randomUUID().toString(), step);
        if (outcomeOf(answer).equals("FAILED")) {
            return answer.path("state").asText().equals("CANCELED") ? Return.UNPAID : Return.DECLINED;
        }
        return answer.has("operation") && !answer.hasNonNull("next_action") ? Return.PAYING : Return.UNPAID;
    }

    /** An order has one refund, so a second click finds the first. False if it was refused or has failed. */
    boolean refund(Order order, Order.Paid paid) throws IOException {
        JsonNode answer = post("/v1/payments/" + paid.paymentId() + "/refunds", "refund-" + order.id(), Map.of());
        return answer.has("operation") && !outcomeOf(answer).equals("FAILED");
    }

    String returnUrl(Order order) {
        return shop + "/orders/" + order.id() + "/return";
    }

    private static String keyOf(Order order) {
        return order.id() + "-" + order.checkouts();
    }

    private static String pathOf(JsonNode payment, String action) {
        return "/v1/payments/" + payment.path("id").asText() + action;
    }

    private static String outcomeOf(JsonNode answer) {
        return answer.at("/operation/state").asText();
    }

    /** Throws where the answer is to try again. Any other refusal comes back as Semel's error object. */
    private JsonNode post(String path, String key, Object body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(semel.resolve(path))
                .header("Authorization", "Bearer " + apiKey)
                .header("Idempotency-Key", key)
                .timeout(Duration.ofSeconds(30))
                .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))
                .build();
        try {
            HttpResponse<String> answer = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            if (answer.statusCode() >= 400
                    && (path.equals("/v1/payments")
                            || answer.statusCode() >= 500
                            || answer.body().contains("key_in_use"))) {
                throw new IOException("Semel answered " + answer.body());
            }
            return JSON.readTree(answer.body());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }
}
