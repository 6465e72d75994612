package dev.semel.providers.razorpay;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. A payment names its payer's email address, telephone number and UPI address. */
final class RazorpayRedaction {
    private static final String PARTS = """
            payload entity payment refund dispute order invoice subscription payment_link settlement transfer
            """;
    private static final String VALUES = """
            entity event account_id contains id *_at amount* *_amount fee tax currency status refund_status phase
            method receipt reference_id payment_id order_id invoice_id customer_id subscription_id plan_id
            error_code reason_code respond_by
            """;

    private RazorpayRedaction() {}

    static Redaction of(String orderKey) {
        return Redaction.keeping(PARTS, VALUES).withEntries("notes", orderKey);
    }
}
