package dev.semel.providers.paddle;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. An adjustment's reason is free text. */
final class PaddleRedaction {
    private static final String PARTS = """
            data details totals *_totals items line_items tax_rates_used payments price product unit_price
            billing_cycle billing_period current_billing_period scheduled_change
            """;
    private static final String VALUES = """
            id event_id event_type notification_id *_at action type status origin collection_mode currency_code
            amount quantity subtotal discount tax tax_rate total grand_total fee earnings credit credit_to_balance
            balance exchange_rate error_code interval frequency transaction_id subscription_id invoice_id
            invoice_number customer_id address_id business_id discount_id price_id product_id item_id
            payment_attempt_id
            """;

    private PaddleRedaction() {}

    static Redaction of(String orderKey) {
        return Redaction.keeping(PARTS, VALUES).withEntries("custom_data", orderKey);
    }
}
