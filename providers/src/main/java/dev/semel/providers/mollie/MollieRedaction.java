package dev.semel.providers.mollie;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. A payment's details name its card or its bank account. */
final class MollieRedaction {
    private static final String PARTS = """
            _embedded entity amount* settlementAmount captures refunds chargebacks
            """;
    private static final String VALUES = """
            id resource type entityId mode status method sequenceType captureMode value currency *At paymentId
            orderId customerId subscriptionId mandateId profileId settlementId
            """;

    private MollieRedaction() {}

    static Redaction of(String orderKey) {
        return Redaction.keeping(PARTS, VALUES).withEntries("metadata", orderKey);
    }
}
