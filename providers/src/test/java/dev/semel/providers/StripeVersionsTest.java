package dev.semel.providers;

import static dev.semel.providers.StripeBodies.charge;
import static dev.semel.providers.StripeBodies.dispute;
import static dev.semel.providers.StripeBodies.event;
import static dev.semel.providers.StripeBodies.intent;
import static dev.semel.providers.StripeBodies.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Fingerprint;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Two deliveries under one event ID, of which the first may have been stored with version 1 of the fingerprint. */
class StripeVersionsTest {
    private final Endpoint stripe = Endpoint.stripe();

    static List<Arguments> oneEventInTwoVersions() {
        return List.of(
                arguments("invoice.paid", invoice("paid").put("payment_intent", "pi_1"), invoice("paid")),
                arguments("invoice.paid", invoice("paid").put("charge", "ch_1"), invoice("paid")),
                arguments("payment_intent.created", intent("requires_source", 0), intent("requires_payment_method", 0)),
                arguments(
                        "payment_intent.requires_action",
                        intent("requires_source_action", 0),
                        intent("requires_action", 0)),
                arguments("charge.succeeded", charge(5000, 0).put("status", "paid"), charge(5000, 0)),
                arguments("charge.succeeded", charge(5000, 0).putNull("amount_captured"), charge(5000, 0)),
                arguments(
                        "charge.dispute.created",
                        dispute("du_1", "lost", 5000).put("charge", "ch_1").putNull("payment_intent"),
                        dispute("du_1", "lost", 5000).put("charge", "ch_1")),
                arguments("charge.captured", charge(3000, 2000), charge(3000, 0)),
                arguments("charge.refunded", charge(3000, 4500), charge(3000, 2500)),
                arguments("charge.expired", charge(0, 5000).putNull("amount_captured"), charge(0, 0)),
                arguments(
                        "charge.dispute.closed",
                        dispute("du_1", "charge_refunded", 5000),
                        dispute("du_1", "warning_closed", 5000)));
    }

    @ParameterizedTest
    @MethodSource
    void oneEventInTwoVersions(String type, ObjectNode older, ObjectNode newer) {
        assertThat(conflicts(type, older, newer)).containsOnly(false);
    }

    static List<Arguments> trueConflict() {
        return List.of(
                arguments("payment_intent.succeeded", intent("succeeded", 5000), intent("succeeded", 4000)),
                arguments("payment_intent.created", intent("requires_source", 0), intent("requires_action", 0)),
                arguments("charge.succeeded", charge(5000, 0), charge(3000, 0)),
                arguments("charge.succeeded", charge(5000, 0), charge(5000, 0).put("payment_intent", "pi_2")),
                arguments("charge.refunded", charge(5000, 1000), charge(5000, 2000)),
                arguments("charge.refunded", charge(3000, 1000), charge(3000, 1500)),
                arguments("charge.dispute.closed", dispute("du_1", "won", 5000), dispute("du_1", "lost", 5000)),
                arguments(
                        "invoice.paid",
                        invoice("paid").put("payment_intent", "pi_1"),
                        invoice("void").put("payment_intent", "pi_1")));
    }

    @ParameterizedTest
    @MethodSource
    void trueConflict(String type, ObjectNode one, ObjectNode other) {
        assertThat(conflicts(type, one, other)).containsOnly(true);
    }

    private List<Boolean> conflicts(String type, ObjectNode one, ObjectNode other) {
        return List.of(
                today(type, one).conflictsWith(today(type, other)),
                stored(type, one).conflictsWith(today(type, other)),
                stored(type, other).conflictsWith(today(type, one)));
    }

    private Fingerprint today(String type, ObjectNode object) {
        return stripe.identify(event(type, 0, object)).fingerprint();
    }

    /** Version 1: the type, the mode, the payment and eleven fields, each as it was written. */
    private Fingerprint stored(String type, ObjectNode object) {
        String payment =
                Objects.toString(stripe.identify(event(type, 0, object)).subject(), "");
        Stream<String> fields = Stream.of(
                        "id",
                        "object",
                        "amount",
                        "amount_received",
                        "amount_captured",
                        "amount_refunded",
                        "amount_total",
                        "currency",
                        "status",
                        "payment_status",
                        "captured")
                .map(name -> object.hasNonNull(name) ? object.get(name).asText() : "");
        return Fingerprint.of(
                1, Stream.concat(Stream.of(type, "false", payment), fields).toArray(String[]::new));
    }

    private static ObjectNode invoice(String status) {
        return object("invoice", "in_1").put("status", status);
    }
}
