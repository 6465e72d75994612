package dev.semel.providers.paypal;

import dev.semel.core.Fingerprint;
import dev.semel.providers.adapter.EventTypes;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an event is about, and what it means for deduplication. */
record PayPalEvent(String id, String type, PayPalResource resource, Optional<Instant> createdAt) {
    private static final int FINGERPRINT_VERSION = 1;

    enum Kind {
        AUTHORIZATION("PAYMENT.AUTHORIZATION.CREATED PAYMENT.AUTHORIZATION.VOIDED"),
        CAPTURE("""
                PAYMENT.CAPTURE.COMPLETED PAYMENT.CAPTURE.DECLINED PAYMENT.CAPTURE.DENIED PAYMENT.CAPTURE.PENDING
                PAYMENT.SALE.COMPLETED PAYMENT.SALE.DENIED PAYMENT.SALE.PENDING"""),
        REFUND("PAYMENT.CAPTURE.REFUNDED PAYMENT.SALE.REFUNDED PAYMENT.REFUND.PENDING PAYMENT.REFUND.FAILED"),
        REVERSAL("PAYMENT.CAPTURE.REVERSED PAYMENT.SALE.REVERSED"),
        DISPUTE("CUSTOMER.DISPUTE.CREATED CUSTOMER.DISPUTE.RESOLVED CUSTOMER.DISPUTE.UPDATED");

        private final String types;

        Kind(String types) {
            this.types = types;
        }
    }

    private static final Map<String, Kind> KINDS = Stream.of(Kind.values())
            .flatMap(kind -> Stream.of(kind.types.split("\\s+", -1)).map(type -> Map.entry(type, kind)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    // A completed order repeats captures that have events of their own. Payouts to others are booked from the files.
    static final EventTypes TYPES = EventTypes.builder()
            .booked(KINDS.keySet())
            .opensCase(
                    "an invoice's event does not name its capture or refund, and may be the only report of that money",
                    "INVOICING.INVOICE.PAID INVOICING.INVOICE.REFUNDED")
            .movesNoMoney("""
                    BILLING.* CATALOG.* CHECKOUT.* CUSTOMER-SUPPORT.* CUSTOMER.MANAGED-ACCOUNT.* CUSTOMER.MERCHANT-INTEGRATION.*
                    CUSTOMER.PAYOUT.* IDENTITY.* INVOICING.INVOICE.* MERCHANT.* PAYMENT.ORDER.* PAYMENT.PAYOUTS-ITEM.*
                    PAYMENT.PAYOUTSBATCH.* PAYMENT.REFERENCED-PAYOUT-ITEM.* PAYMENTS.PAYMENT.CREATED RISK.DISPUTE.CREATED
                    TAXES.* VAULT.*""")
            .build();

    static PayPalEvent of(Fields body) {
        return new PayPalEvent(
                body.id("id"),
                body.id("event_type"),
                new PayPalResource(body.at("resource")),
                body.time("create_time"));
    }

    /** Empty if events of its type are not booked. */
    Optional<Kind> kind() {
        return Optional.ofNullable(KINDS.get(type));
    }

    Identity identity() {
        Fields fields = resource.fields();
        String payment = kind().flatMap(this::payment).orElse(null);
        Fields amount = fields.at(fields.has("dispute_amount") ? "dispute_amount" : "amount");
        return new Identity(
                id,
                type,
                payment,
                null,
                Fingerprint.of(
                        FINGERPRINT_VERSION,
                        type,
                        String.valueOf(payment),
                        fields.text("id") + fields.text("dispute_id"),
                        resource.status(),
                        amount.text("value") + amount.text("total"),
                        amount.text("currency_code") + amount.text("currency"),
                        fields.at("dispute_outcome").text("outcome_code")));
    }

    private Optional<String> payment(Kind kind) {
        Fields fields = resource.fields();
        return switch (kind) {
            case AUTHORIZATION, CAPTURE -> Optional.ofNullable(fields.soundId("id"));
            case REFUND, REVERSAL -> resource.capture();
            case DISPUTE ->
                fields.list("disputed_transactions").stream()
                        .findFirst()
                        .map(disputed -> disputed.soundId("seller_transaction_id"));
        };
    }
}
