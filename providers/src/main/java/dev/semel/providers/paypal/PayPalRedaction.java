package dev.semel.providers.paypal;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. Links stay, because a refund names its capture only by one. */
final class PayPalRedaction {
    private static final String PARTS = """
            resource links amount *_amount *_fee amount_refunded seller_receivable_breakdown
            seller_payable_breakdown exchange_rate supplementary_data related_ids disputed_transactions
            dispute_outcome purchase_units payments captures authorizations refunds seller_protection
            """;
    private static final String VALUES = """
            id event_type event_version resource_type resource_version create_time update_time expiration_time href
            rel method value total currency currency_code source_currency target_currency status state intent
            invoice_id invoice_number custom custom_id reference_id billing_agreement_id plan_id parent_payment
            order_id authorization_id capture_id sale_id dispute_id seller_transaction_id dispute_life_cycle_stage
            dispute_channel outcome_code seller_response_due_date
            """;

    private PayPalRedaction() {}

    static Redaction of() {
        return Redaction.keeping(PARTS, VALUES);
    }
}
