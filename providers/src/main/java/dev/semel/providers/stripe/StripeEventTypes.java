package dev.semel.providers.stripe;

import dev.semel.providers.adapter.EventTypes;

/** What each of Stripe's event types means for the books. */
final class StripeEventTypes {
    /** A thin event has its snapshot event's type after this prefix. */
    static final String THIN = "v1.";

    static final EventTypes ALL = EventTypes.builder()
            .booked("""
                    payment_intent.amount_capturable_updated payment_intent.canceled payment_intent.created
                    payment_intent.partially_funded payment_intent.payment_failed payment_intent.processing
                    payment_intent.requires_action payment_intent.succeeded
                    charge.captured charge.expired charge.failed charge.pending charge.refunded charge.succeeded
                    charge.updated payment.created
                    charge.refund.updated refund.created refund.failed refund.updated
                    charge.dispute.closed charge.dispute.created charge.dispute.funds_reinstated
                    charge.dispute.funds_withdrawn charge.dispute.updated
                    checkout.session.async_payment_failed checkout.session.async_payment_succeeded
                    checkout.session.completed checkout.session.expired
                    """)
            // These lead to a payment, a refund or a dispute, which then has events of its own.
            .movesNoMoney("""
                    invoice.created invoice.deleted invoice.finalization_failed invoice.finalized
                    invoice.marked_uncollectible invoice.overdue invoice.overpaid invoice.paid
                    invoice.payment_action_required invoice.payment_attempt_required invoice.payment_failed
                    invoice.payment_succeeded invoice.sent invoice.upcoming invoice.updated invoice.voided
                    invoice.will_be_due invoice_payment.paid credit_note.created credit_note.updated credit_note.voided
                    cash_balance.funds_available customer_cash_balance_transaction.created
                    source.canceled source.chargeable source.failed source.mandate_notification
                    source.refund_attributes_required source.transaction.created source.transaction.updated
                    radar.early_fraud_warning.created radar.early_fraud_warning.updated review.closed review.opened
                    terminal.reader.action_failed terminal.reader.action_succeeded terminal.reader.action_updated
                    """)
            // Money that moves between balances, or is spent from one. No buyer pays it or gets it back.
            .movesNoMoney("""
                    application_fee.created application_fee.refund.updated application_fee.refunded
                    transfer.created transfer.reversed transfer.updated balance.available
                    payout.* topup.* reserve.* capital.* climate.* issuing_* treasury.* v2.money_management.*
                    """)
            // Settings, catalogues and records.
            .movesNoMoney("""
                    account.* balance_settings.* billing.* billing_portal.* capability.* coupon.* customer.*
                    entitlements.* file.* financial_connections.* identity.* invoiceitem.* mandate.* payment_link.*
                    payment_method.* person.* plan.* price.* product.* promotion_code.* quote.* reporting.*
                    setup_intent.* sigma.* subscription_schedule.* tax.* tax_rate.* test_helpers.* v2.core.*
                    """)
            .alsoAfter(THIN)
            .build();

    private StripeEventTypes() {}
}
