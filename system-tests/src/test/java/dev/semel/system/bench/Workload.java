package dev.semel.system.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
    private record Model(List<String> bodies, List<String> smallBodies, String currency, long captured) {}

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
            List<String> bodies = history.webhooks().stream()
                    .map(webhook -> Json.read(webhook.body(), JsonNode.class)
                            .toPrettyString()
                            .replaceAll("\\b(pi|ch|evt)_[A-Za-z0-9]*([A-Za-z0-9]{10})", "$1_~$2")
                            .replace(history.paid().orderId(), "order-~"))
                    .toList();
            models.add(new Model(
                    bodies,
                    bodies.stream().map(Workload::small).toList(),
                    history.paid().currency(),
                    history.paid().captured()));
        }
    }

    /** Only what the ledger reads, so that ten million fit on a disk. */
    private static String small(String body) {
        ObjectNode event =
                Json.read(body, ObjectNode.class).retain("id", "type", "created", "livemode", "api_version", "data");
        event.withObject("/data/object")
                .retain(
                        "id",
                        "object",
                        "amount",
                        "amount_received",
                        "amount_captured",
                        "amount_refunded",
                        "captured",
                        "created",
                        "currency",
                        "customer",
                        "latest_charge",
                        "metadata",
                        "paid",
                        "payment_intent",
                        "status");
        return event.toString();
    }

    /** That many events or a few more, three to a payment, with small bodies and no repeats. */
    List<byte[]> filling(int count) {
        List<byte[]> requests = new ArrayList<>();
        while (requests.size() < count) {
            Model model = models.get(random.nextInt(PATTERNS));
            String unique = newPayment(model);
            model.smallBodies().forEach(body -> requests.add(request(body.replace("~", unique))));
        }
        events += requests.size();
        return requests;
    }

    private String newPayment(Model model) {
        captured.merge(model.currency(), model.captured(), Long::sum);
        // Scattered, as a provider's IDs are: ascending ones would flatter every index.
        return Long.toUnsignedString(++payments * 0x9E3779B97F4A7C15L, 36);
    }

    /** For a ledger that was emptied. No ID is used again. */
    void forget() {
        captured.clear();
        events = 0;
        bytes = 0;
    }

    /** That many deliveries or a few more, a fifth of them repeats, and a tenth out of order. */
    List<byte[]> deliveries(Mix mix, int count) {
        List<byte[]> requests = new ArrayList<>();
        while (requests.size() < count) {
            Model model = models.get(random.nextInt(PATTERNS));
            String unique = newPayment(model);
            List<String> bodies = mix == Mix.LIFECYCLE
                    ? model.bodies()
                    : model.bodies().stream()
                            .filter(body -> body.contains("\"payment_intent.succeeded\""))
                            .toList();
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
