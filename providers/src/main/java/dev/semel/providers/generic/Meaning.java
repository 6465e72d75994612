package dev.semel.providers.generic;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an event type can be mapped to. */
enum Meaning {
    CREATED,
    PROCESSING,
    AUTHORIZED,
    FAILED,
    CANCELED,
    CAPTURED,
    RETURNED,
    REFUND_PENDING,
    REFUNDED,
    REFUND_FAILED,
    REFUNDED_TOTAL,
    DISPUTE_OPENED,
    CHARGED_BACK,
    DISPUTE_WON;

    static Meaning parse(String value) {
        return Stream.of(values())
                .filter(meaning -> meaning.toString().equalsIgnoreCase(value.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("must be one of "
                        + Stream.of(values()).map(Meaning::toString).collect(Collectors.joining(", ")) + ", or "
                        + Mapping.IGNORED));
    }

    /** Beside the payment's ID. */
    List<Field> needs() {
        return switch (this) {
            case CREATED, PROCESSING, AUTHORIZED, FAILED, CANCELED -> List.of();
            case CAPTURED -> List.of(Field.AMOUNT);
            case REFUND_PENDING, REFUNDED, REFUND_FAILED -> List.of(Field.AMOUNT, Field.REFUND_ID);
            case RETURNED, REFUNDED_TOTAL -> List.of(Field.AMOUNT, Field.TIME);
            case DISPUTE_OPENED, CHARGED_BACK, DISPUTE_WON -> List.of(Field.AMOUNT, Field.DISPUTE_ID);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
