package dev.semel.providers.generic;

import dev.semel.config.Section;
import dev.semel.config.Values;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The values that a JSON pointer in the settings can lead to. */
enum Field {
    PAYMENT_ID,
    AMOUNT,
    CURRENCY,
    REFUND_ID,
    DISPUTE_ID,
    ORDER_ID,
    TIME;

    static final Function<String, String> POINTER =
            Values.matching("(?s)/.*", "must be a JSON pointer, such as /data/id");

    /** Those given in the section, over the inherited ones. */
    static Map<Field, String> read(Section section, Map<Field, String> inherited) {
        Map<Field, String> pointers = new EnumMap<>(Field.class);
        pointers.putAll(inherited);
        for (Field field : values()) {
            section.optional(field.toString(), POINTER).ifPresent(pointer -> pointers.put(field, pointer));
        }
        return pointers;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
