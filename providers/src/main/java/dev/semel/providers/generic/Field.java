package dev.semel.providers.generic;

import dev.semel.config.Section;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** The values that a JSON pointer in the settings can lead to. */
enum Field {
    PAYMENT_ID,
    AMOUNT,
    CURRENCY,
    REFUND_ID,
    DISPUTE_ID,
    ORDER_ID,
    TIME;

    /** Those given in the section, over the inherited ones. */
    static Map<Field, String> read(Section section, Map<Field, String> inherited) {
        Map<Field, String> pointers = new EnumMap<>(Field.class);
        pointers.putAll(inherited);
        for (Field field : values()) {
            section.optional(field.toString(), Field::pointer).ifPresent(pointer -> pointers.put(field, pointer));
        }
        return pointers;
    }

    static String pointer(String value) {
        if (!value.startsWith("/")) {
            throw new IllegalArgumentException("must be a JSON pointer, such as /data/id");
        }
        return value;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
