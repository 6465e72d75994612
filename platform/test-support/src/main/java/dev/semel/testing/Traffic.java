package dev.semel.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Threads;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Histories;
import dev.semel.sandbox.History;
import dev.semel.sandbox.Paid;
import dev.semel.sandbox.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;

/** Generated payments, delivered out of order and more than once, with the truth about them. */
public final class Traffic {
    public record Delivery(Gateway gateway, Webhook webhook) {}

    private final List<History> histories = new ArrayList<>();
    private final List<Delivery> deliveries = new ArrayList<>();

    public Traffic(long seed, int payments, Gateway... gateways) {
        Gateway[] used = gateways.length == 0 ? Gateway.values() : gateways;
        Random random = new Random(seed);
        Histories generator = new Histories(seed, Instant.now().minus(Duration.ofHours(4)));
        for (int i = 0; i < payments; i++) {
            History history = generator.next(used[i % used.length]);
            histories.add(history);
            history.webhooks()
                    .forEach(webhook -> deliveries.addAll(
                            Collections.nCopies(1 + random.nextInt(2), new Delivery(history.gateway(), webhook))));
        }
        Collections.shuffle(deliveries, random);
    }

    public List<Delivery> deliveries() {
        return deliveries;
    }

    public List<Paid> paid() {
        return histories.stream().map(History::paid).toList();
    }

    public List<String> eventIds() {
        return histories.stream()
                .flatMap(history -> history.webhooks().stream())
                .map(Webhook::eventId)
                .distinct()
                .toList();
    }

    /** Sends each delivery until it is acknowledged and never after, as a provider does. */
    public void send(Function<Delivery, Http.Answer> deliver, Runnable onAcknowledged) {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(10));
        Machine.inParallel(16, deliveries, delivery -> {
            for (Http.Answer answer = deliver.apply(delivery);
                    answer.status() != 200;
                    answer = deliver.apply(delivery)) {
                assertThat(answer.status()).as(answer.body()).isIn(0, 503);
                assertThat(Instant.now()).isBefore(deadline);
                Threads.sleep(Duration.ofMillis(200));
            }
            onAcknowledged.run();
            return true;
        });
    }

    public Traffic sendTo(Installation semel) {
        send(delivery -> semel.deliver(delivery.gateway(), delivery.webhook()), () -> {});
        return this;
    }

    /** The shop's payments and balances are exactly what was paid. */
    public static void assertBooks(Installation semel, List<Paid> truth) {
        List<Paid> booked = semel.all("/v1/payments?limit=500").stream()
                .filter(payment -> payment.hasNonNull("provider_id"))
                .map(Traffic::paid)
                .toList();
        assertThat(new HashSet<>(booked)).hasSameSizeAs(booked).containsExactlyInAnyOrderElementsOf(truth);
        Map<String, Long> paid = new TreeMap<>();
        truth.forEach(payment -> add(paid, payment));
        Map<String, Long> balances = new TreeMap<>();
        semel.get("/v1/balances").path("data").forEach(row -> add(balances, paid(row)));
        assertThat(balances).isEqualTo(paid);
    }

    public static Paid paid(JsonNode payment) {
        return new Paid(
                payment.path("provider_id").asText(),
                payment.path("order_id").asText(""),
                payment.path("state").asText(),
                payment.path("currency").asText(),
                payment.path("captured").asLong(),
                payment.path("refunded").asLong(),
                payment.path("charged_back").asLong());
    }

    private static void add(Map<String, Long> sums, Paid payment) {
        sums.merge(payment.currency() + " captured", payment.captured(), Long::sum);
        sums.merge(payment.currency() + " refunded", payment.refunded(), Long::sum);
        sums.merge(payment.currency() + " charged back", payment.chargedBack(), Long::sum);
        sums.values().removeIf(sum -> sum == 0);
    }
}
