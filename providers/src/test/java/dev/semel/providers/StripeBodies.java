package dev.semel.providers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;

/** Stripe's events about the payment pi_1 of 50.00 EUR. */
final class StripeBodies {
    static final String OLD_VERSION = "2024-06-20";

    private StripeBodies() {}

    static ObjectNode event(String type, int second, ObjectNode object) {
        ObjectNode event = Json.object()
                .put("id", "evt_" + type + second)
                .put("type", type)
                .put("livemode", false);
        event.put("api_version", "2025-03-31.basil").put("created", Endpoint.NOW.getEpochSecond() + second);
        event.putObject("data").set("object", object);
        return event;
    }

    static ObjectNode object(String kind, String id) {
        return Json.object().put("object", kind).put("id", id).put("currency", "eur");
    }

    static ObjectNode intent(String status, long received) {
        return object("payment_intent", "pi_1")
                .put("status", status)
                .put("amount", 5000)
                .put("amount_received", received);
    }

    static ObjectNode charge(long captured, long refunded) {
        return part("charge", "ch_1", "succeeded", 5000)
                .put("captured", captured > 0)
                .put("amount_captured", captured)
                .put("amount_refunded", refunded);
    }

    static ObjectNode refund(String id, String status, long amount, int createdSecond) {
        return part("refund", id, status, amount).put("created", Endpoint.NOW.getEpochSecond() + createdSecond);
    }

    static ObjectNode dispute(String id, String status, long amount) {
        return part("dispute", id, status, amount);
    }

    static ObjectNode checkout(String paymentStatus) {
        return object("checkout.session", "cs_1")
                .put("payment_intent", "pi_1")
                .put("payment_status", paymentStatus)
                .put("amount_total", 5000);
    }

    private static ObjectNode part(String kind, String id, String status, long amount) {
        return object(kind, id)
                .put("payment_intent", "pi_1")
                .put("status", status)
                .put("amount", amount);
    }
}
