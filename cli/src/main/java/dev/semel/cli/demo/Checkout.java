package dev.semel.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.Threads;
import dev.semel.config.Settings;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Plays a shop's checkout against the payments API, with the sandbox as its provider. */
public final class Checkout {
    public static final String SOURCE = "checkout";

    /** The answers that the client got, in order, and how often the card was really debited. */
    public record Story(List<String> answers, long debits) {}

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Sandbox sandbox;
    private final URI api;
    private final Scratch scratch;

    public Checkout(Sandbox sandbox, Settings settings, Scratch scratch) {
        this.sandbox = sandbox;
        this.api = settings.api().localUrl();
        this.scratch = scratch;
        sandbox.webhooks()
                .sendTo(
                        Gateway.STRIPE,
                        settings.webhooks().localUrl().resolve("/webhooks/" + SOURCE),
                        scratch.secret());
    }

    public Story doubleClick() {
        List<CompletableFuture<HttpResponse<byte[]>>> clicks =
                List.of(pay("double-click", "pm_sandbox_slow_reply"), pay("double-click", "pm_sandbox_slow_reply"));
        return retryUntilSettled(
                "double-click",
                "pm_sandbox_slow_reply",
                clicks.stream()
                        .map(CompletableFuture::join)
                        .sorted(Comparator.comparing(HttpResponse::statusCode))
                        .toList());
    }

    public Story lostReply() {
        return retryUntilSettled(
                "lost-reply",
                "pm_sandbox_lost_reply",
                List.of(pay("lost-reply", "pm_sandbox_lost_reply").join()));
    }

    /** Refunds the first payment in the provider's dashboard, as it were, with a webhook that is never sent. Answers with the payment. */
    public String refundWithoutWebhook() {
        String payment = sandbox.books().payments().get(0).providerId();
        sandbox.webhooks().setEnabled(false);
        http.sendAsync(
                        HttpRequest.newBuilder(sandbox.url().resolve("/v1/refunds"))
                                .header("Authorization", "Bearer " + sandbox.apiKey(Gateway.STRIPE))
                                .header("Content-Type", "application/x-www-form-urlencoded")
                                .POST(BodyPublishers.ofString("amount=1200&payment_intent=" + payment))
                                .build(),
                        BodyHandlers.discarding())
                .join();
        sandbox.webhooks().setEnabled(true);
        return payment;
    }

    private Story retryUntilSettled(String order, String method, List<HttpResponse<byte[]>> first) {
        List<String> answers =
                new ArrayList<>(first.stream().map(Checkout::describe).toList());
        HttpResponse<byte[]> retry = pay(order, method).join();
        for (int attempt = 0; attempt < 100 && retry.statusCode() != 201; attempt++) {
            Threads.sleep(Duration.ofMillis(300));
            retry = pay(order, method).join();
        }
        answers.add(describe(retry));
        return new Story(
                answers,
                sandbox.books().debits().stream()
                        .filter(debit -> order.equals(debit.metadata().get("order_id")))
                        .count());
    }

    private CompletableFuture<HttpResponse<byte[]>> pay(String order, String method) {
        ObjectNode body = Json.object()
                .put("source", SOURCE)
                .put("order_id", order)
                .put("amount", 4_200)
                .put("currency", "EUR")
                .put("payment_method", method);
        return http.sendAsync(
                HttpRequest.newBuilder(api.resolve("/v1/payments"))
                        .header("Authorization", "Bearer " + scratch.apiKey())
                        .header("Idempotency-Key", "key-" + order)
                        .POST(BodyPublishers.ofByteArray(Json.bytes(body)))
                        .build(),
                BodyHandlers.ofByteArray());
    }

    private static String describe(HttpResponse<byte[]> answer) {
        JsonNode body = Json.read(answer.body(), JsonNode.class);
        return answer.statusCode() + " "
                + body.path("state").asText(body.path("code").asText())
                + (answer.headers().firstValue("Idempotent-Replayed").isPresent() ? " (replayed)" : "");
    }
}
