package dev.semel.providers.adyen;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.Ids;
import dev.semel.providers.Example;
import dev.semel.providers.support.ExampleValues;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Small test-mode notifications: a payment of 50.00 EUR, a refund of 15.00 and a chargeback of 35.00. */
final class AdyenExamples {
    private AdyenExamples() {}

    static byte[] of(Example example, String label, CaptureRules.Capture capture, Instant now) {
        List<String> codes = switch (example) {
            case PAYMENT ->
                capture == CaptureRules.Capture.MANUAL ? List.of("AUTHORISATION", "CAPTURE") : List.of("AUTHORISATION");
            case REFUND -> List.of("REFUND");
            case DISPUTE -> List.of("CHARGEBACK");
        };
        ExampleValues values = new ExampleValues(example, label, now);
        ObjectNode notification = Json.object().put("live", "false");
        ArrayNode items = notification.putArray("notificationItems");
        for (String code : codes) {
            ObjectNode item = items.addObject()
                    .putObject("NotificationRequestItem")
                    .put(Item.EVENT_CODE, code)
                    .put(Item.SUCCESS, "true")
                    .put(Item.PSP_REFERENCE, reference(label, code))
                    .put(Item.MERCHANT_ACCOUNT, "ExampleECOM")
                    .put(Item.MERCHANT_REFERENCE, label)
                    .put(Item.EVENT_DATE, values.time());
            item.putObject("amount").put("value", values.amount()).put("currency", "EUR");
            if (!code.equals("AUTHORISATION")) {
                item.put(Item.ORIGINAL_REFERENCE, reference(label, "AUTHORISATION"));
            }
        }
        return Json.bytes(notification);
    }

    private static String reference(String label, String code) {
        return Ids.digest(label, code).substring(0, 16).toUpperCase(Locale.ROOT);
    }
}
