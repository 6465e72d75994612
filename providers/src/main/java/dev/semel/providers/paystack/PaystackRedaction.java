package dev.semel.providers.paystack;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. An authorization can charge its card again. */
final class PaystackRedaction {
    private static final String PARTS = """
            data transaction
            """;
    private static final String VALUES = """
            event id domain status reference transaction_reference refund_reference amount *_amount fees currency
            channel category resolution *_at *At subscription_code invoice_code
            """;

    private PaystackRedaction() {}

    static Redaction of(String orderKey) {
        return Redaction.keeping(PARTS, VALUES)
                .withEntries("customer", "id", "customer_code")
                .withEntries("metadata", orderKey);
    }
}
