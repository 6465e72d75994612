package dev.semel.providers.adyen;

import dev.semel.providers.redaction.Redaction;

/** What a redacted item keeps, which includes all that is signed. The reason of an authorisation holds a card's last digits. */
final class AdyenRedaction {
    private static final String PARTS = """
            notificationItems NotificationRequestItem amount
            """;
    private static final String VALUES = """
            live pspReference originalReference merchantAccountCode merchantReference value currency eventCode
            success eventDate paymentMethod operations
            """;

    private AdyenRedaction() {}

    static Redaction of() {
        return Redaction.keeping(PARTS, VALUES)
                .withValueIf(Item.REASON, Item::namesRecapture)
                .withEntries(
                        "additionalData",
                        "hmacSignature",
                        "metadata.order_id",
                        "modification.action",
                        "paymentMethodVariant",
                        "checkoutSessionId",
                        "paymentLinkId",
                        "disputeStatus",
                        "chargebackReasonCode",
                        "chargebackSchemeCode",
                        "defensePeriodEndsAt");
    }
}
