package dev.semel.providers.gocardless;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. Its details can name a bank account. */
final class GoCardlessRedaction {
    private static final String PARTS = """
            events links details
            """;
    private static final String VALUES = """
            id created_at resource_type action origin cause scheme reason_code payment refund mandate new_mandate
            previous_mandate subscription payout customer billing_request instalment_schedule organisation creditor
            parent_event
            """;

    private GoCardlessRedaction() {}

    static Redaction of(String orderKey) {
        return Redaction.keeping(PARTS, VALUES)
                .withEntries("metadata", orderKey)
                .withEntries("resource_metadata", orderKey);
    }
}
