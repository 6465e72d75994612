package dev.semel.providers.generic;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.Money;
import dev.semel.providers.support.ExampleValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds an example backwards from a mapping: each value goes where its pointer leads. */
final class MappedExamples {
    private MappedExamples() {}

    static byte[] of(Mapping mapping, ExampleValues values) {
        Meaning wanted = switch (values.example()) {
            case PAYMENT -> Meaning.CAPTURED;
            case REFUND -> Meaning.REFUNDED;
            case DISPUTE -> Meaning.CHARGED_BACK;
        };
        Optional<Map.Entry<String, Rule>> mapped = mapping.rules().entrySet().stream()
                .filter(rule -> rule.getValue().meaning() == wanted)
                .findFirst();
        ObjectNode event = Json.object().put("id", "evt_" + values.own());
        mapping.eventId().forEach(pointer -> put(event, pointer, "evt_" + values.own()));
        if (mapped.isPresent()) {
            fill(event, mapped.get().getValue(), values);
        } else {
            put(event, mapping.pointers().getOrDefault(Field.PAYMENT_ID, "/data/id"), values.payment());
        }
        String[] type = mapped.map(Map.Entry::getKey)
                .orElse("example." + wanted)
                .split(Mapping.JOINT, mapping.type().size());
        for (int i = 0; i < type.length; i++) {
            put(event, mapping.type().get(i), type[i]);
        }
        return Json.bytes(event);
    }

    private static void fill(ObjectNode event, Rule rule, ExampleValues values) {
        Money amount =
                new Money(values.amount(), requireNonNullElse(rule.amounts().currency(), Money.currency("EUR")));
        // Several fields can share a pointer, as where /data/id is the payment in one event and the refund in another.
        for (Field field : List.of(
                Field.ORDER_ID,
                Field.TIME,
                Field.AMOUNT,
                Field.CURRENCY,
                Field.REFUND_ID,
                Field.DISPUTE_ID,
                Field.PAYMENT_ID)) {
            String pointer = rule.pointers().get(field);
            boolean ownId = field == Field.REFUND_ID || field == Field.DISPUTE_ID;
            if (pointer != null && (!ownId || rule.meaning().needs().contains(field))) {
                put(
                        event,
                        pointer,
                        switch (field) {
                            case PAYMENT_ID -> values.payment();
                            case REFUND_ID, DISPUTE_ID -> values.own();
                            case AMOUNT -> rule.amounts().write(amount);
                            case CURRENCY -> amount.currency().getCurrencyCode();
                            case ORDER_ID -> values.label();
                            case TIME -> values.time();
                        });
            }
        }
    }

    private static void put(ObjectNode event, String pointer, String value) {
        com.fasterxml.jackson.core.JsonPointer place = com.fasterxml.jackson.core.JsonPointer.compile(pointer);
        event.withObject(place.head(), JsonNode.OverwriteMode.ALL, false)
                .put(place.last().getMatchingProperty(), value);
    }
}
