package dev.semel.providers.stripe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.Ids;
import dev.semel.providers.Example;
import java.time.Instant;

/** Small test-mode events: a payment of 50.00 EUR, a refund of 15.00 and a dispute over 35.00. */
final class StripeExamples {
    private StripeExamples() {}

    static byte[] of(Example example, String label, String orderKey, Instant now) {
        String suffix = Ids.digest(label).substring(0, 16);
        ObjectNode event = Json.object()
                .put("id", "evt_" + Ids.digest(label, example.name()).substring(0, 16))
                .put("object", "event")
                .put("api_version", "2025-03-31.basil")
                .put("created", now.getEpochSecond())
                .put("livemode", false);
        ObjectNode object = event.putObject("data").putObject("object").put("currency", "eur");
        switch (example) {
            case PAYMENT -> {
                event.put("type", "payment_intent.succeeded");
                object.put("object", "payment_intent").put("id", "pi_" + suffix).put("status", "succeeded");
                object.put("amount", 5000).put("amount_received", 5000);
                object.putObject("metadata").put(orderKey, label);
            }
            case REFUND -> {
                event.put("type", "refund.created");
                object.put("object", "refund").put("id", "re_" + suffix).put("status", "succeeded");
                object.put("amount", 1500).put("payment_intent", "pi_" + suffix);
            }
            case DISPUTE -> {
                event.put("type", "charge.dispute.created");
                object.put("object", "dispute").put("id", "du_" + suffix).put("status", "needs_response");
                object.put("amount", 3500).put("payment_intent", "pi_" + suffix);
            }
        }
        return Json.bytes(event);
    }
}
