package dev.semel.providers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A source for each provider. A new provider needs a line here, and then has the whole contract to pass. */
final class Fixtures {
    /** Hexadecimal and Base64 at once, so every scheme takes them. */
    static final String SECRET = "0123456789ABCDEF0123456789ABCDEF";

    static final String OTHER_SECRET = "FEDCBA9876543210FEDCBA9876543210";
    static final String URL = "https://shop.example/webhooks/main";
    static final String MAPPING = """
            amounts: major, events: {paid: captured, declined: failed, waiting: processing, refunding: refund-pending, \
            refunded: refunded, bounced: refund-failed, queried: dispute-opened, lost: charged-back, won: dispute-won}, \
            fields: {payment-id: /data/payment, amount: /data/amount, currency: /data/currency, refund-id: /data/id, \
            dispute-id: /data/id, order-id: /data/order""";

    private Fixtures() {}

    static String settings(String provider, String secrets) {
        return "provider: %s, mode: test, secrets: %s".formatted(provider, secrets)
                + switch (provider) {
                    case "stripe", "razorpay", "paddle", "paystack", "gocardless", "checkout", "mollie", "paypal" -> "";
                    case "adyen" -> ", capture: automatic";
                    case "square" -> ", url: '" + URL + "'";
                    case "standard-webhooks" -> ", " + MAPPING + "}";
                    case "hmac" ->
                        ", " + MAPPING
                                + ", event-id: /id}, signature: {header: X-Signature, prefix: 'sha256=', text: '{timestamp}.{body}', timestamp: {header: X-Time}}";
                    default -> throw new AssertionError("No fixture for " + provider);
                };
    }

    static Endpoint of(String provider) {
        return of(provider, SECRET);
    }

    static Endpoint of(String provider, String secrets) {
        return Endpoint.of(settings(provider, secrets));
    }

    static byte[] example(Endpoint endpoint, Example example) {
        return endpoint.source().adapter().example(example, "A-17", Endpoint.NOW);
    }

    /** JSON in which single quotes stand for double ones. */
    @SuppressWarnings("AnnotateFormatMethod")
    static ObjectNode json(String template, Object... values) {
        return Json.read(template.formatted(values).replace('\'', '"'), ObjectNode.class);
    }

    /** The books' summary, which must be the same in the given order, backwards, and shuffled with repeats. */
    static String inAnyOrder(Endpoint endpoint, JsonNode... events) {
        Books expected = endpoint.book(events);
        List<JsonNode> messy = new ArrayList<>(List.of(events));
        Collections.reverse(messy);
        Random random = new Random(20_260_301);
        for (int round = 0; round < 12; round++) {
            Books books = endpoint.book(messy.toArray(JsonNode[]::new));
            assertThat(books.payment()).as("in the order %s", messy).isEqualTo(expected.payment());
            assertThat(books.summary()).isEqualTo(expected.summary());
            assertThat(books.byDay()).isEqualTo(expected.byDay());
            messy = new ArrayList<>(List.of(events));
            messy.add(events[random.nextInt(events.length)]);
            Collections.shuffle(messy, random);
        }
        assertThat(Stream.of(events).map(event -> endpoint.identify(event).id()))
                .as("no event may pass as another's duplicate")
                .doesNotHaveDuplicates();
        assertThat(expected.payment().doubts()).isEmpty();
        return expected.summary();
    }
}
