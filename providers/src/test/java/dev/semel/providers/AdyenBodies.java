package dev.semel.providers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import java.time.Duration;
import java.util.stream.Stream;

/** Adyen's notifications about the payment PAY. */
final class AdyenBodies {
    private AdyenBodies() {}

    static ObjectNode notification(ObjectNode... items) {
        ObjectNode body = Json.object().put("live", "false");
        ArrayNode list = body.putArray("notificationItems");
        Stream.of(items).forEach(item -> list.addObject().set("NotificationRequestItem", item));
        return body;
    }

    static ObjectNode item(String code, String pspReference, long value, String currency) {
        ObjectNode item =
                Json.object().put("eventCode", code).put("success", "true").put("pspReference", pspReference);
        item.put("merchantAccountCode", "ShopECOM")
                .put("merchantReference", "A-17")
                .put("eventDate", "2026-03-01T13:00:00+01:00");
        item.putObject("amount").put("value", value).put("currency", currency);
        return item;
    }

    static ObjectNode authorisation(long value) {
        return item("AUTHORISATION", "PAY", value, "EUR");
    }

    static ObjectNode modification(String code, String pspReference, long value) {
        return item(code, pspReference, value, "EUR").put("originalReference", "PAY");
    }

    /** A notification of the item, dated so many days after {@link Endpoint#NOW}. */
    static ObjectNode onDay(int day, ObjectNode item) {
        return notification(
                item.put("eventDate", Endpoint.NOW.plus(Duration.ofDays(day)).toString()));
    }

    static ObjectNode nested(ObjectNode item, int levels) {
        ObjectNode inner = item;
        for (int i = 0; i < levels; i++) {
            inner = inner.putObject("inner");
        }
        return item;
    }
}
