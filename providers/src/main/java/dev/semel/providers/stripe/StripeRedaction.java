package dev.semel.providers.stripe;

import dev.semel.providers.redaction.Redaction;

/** What a redacted event keeps. Stripe's libraries need the type and ID of every object that stands for an ID. */
final class StripeRedaction {
    private static final String PARTS = """
            data object previous_attributes request related_object charge charges latest_charge payment_intent
            refund refunds dispute balance_transaction balance_transactions failure_balance_transaction fee_details
            outcome last_payment_error payment_method_details evidence_details transfer_data total_details invoice
            lines parent subscription_details payment payments period status_transitions items price plan recurring
            pricing price_details
            """;
    private static final String VALUES = """
            id object type created *_at api_version account context pending_webhooks request idempotency_key
            total_count amount* *_amount currency exchange_rate fee net tax total subtotal quantity status
            payment_status reason reporting_category available_on arrival_date due_by due_date charge latest_charge
            payment_intent refund dispute customer invoice subscription setup_intent payment_link payment_method
            payment_method_types balance_transaction failure_balance_transaction application_fee source
            source_transfer source_transfer_reversal transfer transfer_reversal destination on_behalf_of
            client_reference_id mode capture_method confirmation_method collection_method billing_reason
            cancellation_reason code decline_code failure_code failure_reason network_status latest_invoice plan price
            product interval interval_count start end period_start period_end current_period_start
            current_period_end trial_start trial_end
            """;

    private StripeRedaction() {}

    static Redaction of(String orderKey) {
        return Redaction.keeping(PARTS, VALUES)
                .identifiedBy("id", "object")
                .withEntries("metadata", orderKey, StripeCalls.OPERATION_KEY);
    }
}
