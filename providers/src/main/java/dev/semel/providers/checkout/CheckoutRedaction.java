package dev.semel.providers.checkout;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. A payment's source names its card. */
final class CheckoutRedaction {
    private static final String PARTS = """
            data balances
            """;
    private static final String VALUES = """
            id type version created_on processed_on timestamp action_id payment_id payment_action_id reference
            amount currency payment_type response_code total_* available_to_* status category reason_code
            resolved_reason evidence_required_by
            """;

    private CheckoutRedaction() {}

    static Redaction of(String orderKey) {
        return Redaction.keeping(PARTS, VALUES).withEntries("metadata", orderKey);
    }
}
