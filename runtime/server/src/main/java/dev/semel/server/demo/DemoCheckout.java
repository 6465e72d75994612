package dev.semel.server.demo;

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
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Plays a shop's checkout against the payments API, with the sandbox as its provider. */
public final class DemoCheckout {
    public static final String SOURCE = "checkout";

    /** The answers that the client got, in order, and how often the card was really debited. */
    public record Result(List<String> answers, long debits) {}

    private record Charge(String source, String orderId, long amount, String currency, String paymentMethod) {}

    /** A payment has a state, and an error has a code. */
    private record Reply(@Nullable String state, @Nullable String code) {}

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Sandbox sandbox;
    private final URI api;
    private final DemoSetup demo;

    public DemoCheckout(Sandbox sandbox, Settings settings, DemoSetup demo) {
        this.sandbox = sandbox;
        this.api = settings.api().localUrl();
        this.demo = demo;
        sandbox.webhooks()
                .sendTo(Gateway.STRIPE, settings.webhooks().localUrl().resolve("/webhooks/" + SOURCE), demo.secret());
    }

    public Result doubleClick() {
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

    public Result lostReply() {
        return retryUntilSettled(
                "lost-reply",
                "pm_sandbox_lost_reply",
                List.of(pay("lost-reply", "pm_sandbox_lost_reply").join()));
    }

    /** Refunds the first payment at the provider, and withholds the webhook. Returns the payment's provider ID. */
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

    private Result retryUntilSettled(String order, String method, List<HttpResponse<byte[]>> first) {
        List<String> answers =
                new ArrayList<>(first.stream().map(DemoCheckout::describe).toList());
        HttpResponse<byte[]> retry = pay(order, method).join();
        for (int attempt = 0; attempt < 100 && retry.statusCode() != 201; attempt++) {
            Threads.sleep(Duration.ofMillis(300));
            retry = pay(order, method).join();
        }
        answers.add(describe(retry));
        return new Result(
                answers,
                sandbox.books().debits().stream()
                        .filter(debit -> order.equals(debit.metadata().get("order_id")))
                        .count());
    }

    private CompletableFuture<HttpResponse<byte[]>> pay(String order, String method) {
        Charge body = new Charge(SOURCE, order, 4_200, "EUR", method);
        return http.sendAsync(
                HttpRequest.newBuilder(api.resolve("/v1/payments"))
                        .header("Authorization", "Bearer " + demo.apiKey())
                        .header("Idempotency-Key", "key-" + order)
                        .POST(BodyPublishers.ofByteArray(Json.bytes(body)))
                        .build(),
                BodyHandlers.ofByteArray());
    }

    private static String describe(HttpResponse<byte[]> answer) {
        Reply body = Json.read(answer.body(), Reply.class);
        return answer.statusCode() + " "
                + Objects.toString(body.state(), body.code())
                + (answer.headers().firstValue("Idempotent-Replayed").isPresent() ? " (replayed)" : "");
    }
}
