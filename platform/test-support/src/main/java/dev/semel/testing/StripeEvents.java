package dev.semel.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import java.time.Instant;

/** Small Stripe events, in euros, for tests that need one exact shape. */
public final class StripeEvents {
    public static final Instant CREATED = Instant.parse("2026-03-10T12:00:00Z");

    private StripeEvents() {}

    public static ObjectNode event(String id, String type, String kind, String objectId) {
        ObjectNode event = Json.object()
                .put("id", id)
                .put("object", "event")
                .put("type", type)
                .put("livemode", false)
                .put("api_version", "2025-09-30.clover")
                .put("created", CREATED.getEpochSecond());
        object(event).put("id", objectId).put("object", kind).put("currency", "eur");
        return event;
    }

    public static ObjectNode object(ObjectNode event) {
        return event.withObject("/data/object");
    }

    public static ObjectNode with(ObjectNode event, String field, String value) {
        object(event).put(field, value);
        return event;
    }

    public static ObjectNode paid(String id, String intent, long amount) {
        ObjectNode event = event(id, "payment_intent.succeeded", "payment_intent", intent);
        object(event).put("status", "succeeded").put("amount", amount).put("amount_received", amount);
        return event;
    }

    public static ObjectNode charged(String id, String charge, String intent, long amount) {
        ObjectNode event = event(id, "charge.succeeded", "charge", charge);
        object(event)
                .put("status", "succeeded")
                .put("captured", true)
                .put("amount", amount)
                .put("payment_intent", intent);
        return event;
    }

    public static ObjectNode refunded(String id, String refund, String charge, String intent, long amount) {
        ObjectNode event = event(id, "refund.created", "refund", refund);
        object(event)
                .put("status", "succeeded")
                .put("amount", amount)
                .put("charge", charge)
                .put("payment_intent", intent);
        return event;
    }
}
