package dev.semel.system.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Histories;
import dev.semel.sandbox.History;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.StripeEvents;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Signed Stripe deliveries for ever new payments, and what those payments come to. */
final class Workload {
    enum Mix {
        /** Three events a payment. */
        LIFECYCLE,
        /** Every event is a new payment. */
        NEW_PAYMENTS
    }

    private static final int PATTERNS = 200;
    private static final double DUPLICATES = 0.2;
    private static final double OUT_OF_ORDER = 0.1;
    private static final int DISPLACEMENT = 300;

    /** The sandbox's own histories serve as patterns, and each copy gets its own IDs. */
    private record Model(List<String> bodies, String currency, long captured) {}

    private final List<Model> models = new ArrayList<>();
    private final Random random = new Random(1);
    private final Map<String, Long> captured = new TreeMap<>();
    private long payments;
    private long events;
    private long bytes;

    Workload() {
        Histories histories = new Histories(1, Instant.now().minus(Duration.ofHours(4)));
        for (int i = 0; i < PATTERNS; i++) {
            History history = histories.nextPlain(Gateway.STRIPE);
            models.add(new Model(
                    history.webhooks().stream()
                            .map(webhook -> Json.read(webhook.body(), JsonNode.class)
                                    .toPrettyString()
                                    .replaceAll("\\b(pi|ch|evt)_[A-Za-z0-9]*([A-Za-z0-9]{10})", "$1_~$2")
                                    .replace(history.paid().orderId(), "order-~"))
                            .toList(),
                    history.paid().currency(),
                    history.paid().captured()));
        }
    }

    /** That many deliveries or a few more, a fifth of them repeats, and a tenth out of order. */
    List<byte[]> deliveries(Mix mix, int count) {
        List<byte[]> requests = new ArrayList<>();
        while (requests.size() < count) {
            Model model = models.get(random.nextInt(PATTERNS));
            // Scattered, as a provider's IDs are: ascending ones would flatter every index.
            String unique = Long.toUnsignedString(++payments * 0x9E3779B97F4A7C15L, 36);
            List<String> bodies = mix == Mix.LIFECYCLE
                    ? model.bodies()
                    : model.bodies().stream()
                            .filter(body -> body.contains("\"payment_intent.succeeded\""))
                            .toList();
            captured.merge(model.currency(), model.captured(), Long::sum);
            for (String body : bodies) {
                byte[] request = request(body.replace("~", unique));
                events++;
                bytes += body.length();
                requests.add(request);
                if (random.nextDouble() < DUPLICATES / (1 - DUPLICATES)) {
                    requests.add(request);
                    displaceLast(requests);
                } else if (random.nextDouble() < OUT_OF_ORDER) {
                    displaceLast(requests);
                }
            }
        }
        return requests;
    }

    /** One payment, and that many refunds of a cent. */
    List<byte[]> onePayment(int refunds) {
        String name = "busy" + ++payments;
        captured.merge("EUR", 1_000_000L, Long::sum);
        events += refunds + 1;
        return Stream.concat(
                        Stream.of(StripeEvents.paid("evt_" + name, "pi_" + name, 1_000_000)),
                        IntStream.range(0, refunds)
                                .mapToObj(i -> StripeEvents.refunded(
                                        "evt_" + name + "_" + i,
                                        "re_" + name + "_" + i,
                                        "ch_" + name,
                                        "pi_" + name,
                                        1)))
                .map(event -> request(event.toString()))
                .toList();
    }

    private void displaceLast(List<byte[]> requests) {
        int last = requests.size() - 1;
        Collections.swap(requests, last, Math.max(0, last - random.nextInt(DISPLACEMENT)));
    }

    private static byte[] request(String body) {
        SignedRequest signed = Signer.sign(Gateway.STRIPE, Deployment.SECRET, new Webhook("", body), Instant.now());
        return ("POST /webhooks/stripe HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nStripe-Signature: "
                        + signed.headers().get("Stripe-Signature") + "\r\nContent-Length: "
                        + body.getBytes(UTF_8).length + "\r\n\r\n" + body)
                .getBytes(UTF_8);
    }

    Map<String, Long> captured() {
        return captured;
    }

    long payments() {
        return payments;
    }

    long events() {
        return events;
    }

    long meanBytes() {
        return bytes / events;
    }
}
