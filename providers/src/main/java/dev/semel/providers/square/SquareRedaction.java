package dev.semel.providers.square;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. A refund's reason is free text. */
final class SquareRedaction {
    private static final String PARTS = """
            data object payment refund dispute disputed_payment *_money processing_fee card_details
            card_payment_timeline
            """;
    private static final String VALUES = """
            event_id merchant_id location_id id type version *_at amount currency status state source_type
            payment_id order_id reference_id customer_id dispute_id refund_ids
            """;

    private SquareRedaction() {}

    static Redaction of() {
        return Redaction.keeping(PARTS, VALUES);
    }
}
