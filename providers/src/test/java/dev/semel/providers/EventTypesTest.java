package dev.semel.providers;

import static dev.semel.providers.AdyenBodies.modification;
import static dev.semel.providers.AdyenBodies.notification;
import static dev.semel.providers.Fixtures.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

/** Each provider's documented event types, against its adapter's lists. */
class EventTypesTest {

    /** From Adyen's OpenAPI description of its webhooks, and the event codes of its Node library. */
    @Nested
    class Adyen extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return Endpoint.adyen("manual");
        }

        @Override
        String documentedTypes() {
            return """
                    AUTHORISATION AUTHORISATION_ADJUSTMENT AUTORESCUE CANCELLATION CANCEL_AUTORESCUE CANCEL_OR_REFUND
                    CAPTURE CAPTURE_FAILED CHARGEBACK CHARGEBACK_REVERSED DISPUTE_DEFENSE_PERIOD_ENDED
                    DISPUTE_OPENED_WITH_CHARGEBACK DONATION EXPIRE HANDLED_EXTERNALLY INFORMATION_SUPPLIED
                    ISSUER_COMMENTS ISSUER_RESPONSE_TIMEFRAME_EXPIRED MANUAL_REVIEW_ACCEPT MANUAL_REVIEW_REJECT
                    NOTIFICATION_OF_CHARGEBACK NOTIFICATION_OF_FRAUD OFFER_CLOSED ORDER_CLOSED ORDER_OPENED
                    PAIDOUT_REVERSED PAYOUT_DECLINE PAYOUT_EXPIRE PAYOUT_THIRDPARTY PENDING POSTPONED_REFUND
                    PREARBITRATION_ACCEPTED PREARBITRATION_DECLINED PREARBITRATION_ISSUER_WITHDRAWN PREARBITRATION_LOST
                    PREARBITRATION_OPEN PREARBITRATION_WON PROCESS_RETRY RECURRING_CONTRACT REFUND REFUNDED_REVERSED
                    REFUND_FAILED REFUND_WITH_DATA REPORT_AVAILABLE REQUEST_FOR_INFORMATION REVERSAL SCHEME_ARBITRATION
                    SCHEME_ARBITRATION_LOST SCHEME_ARBITRATION_WON SECOND_CHARGEBACK TECHNICAL_CANCEL
                    VOID_PENDING_REFUND""";
        }

        @Override
        JsonNode event(String type) {
            ObjectNode item = modification(type, "OWN", 5000);
            item.putObject("additionalData").put("modification.action", "refund");
            return notification(item);
        }
    }

    /** From the event names of Paddle's Node SDK. */
    @Nested
    class Paddle extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return Fixtures.of("paddle");
        }

        @Override
        String documentedTypes() {
            return """
                    address.created address.imported address.updated adjustment.created adjustment.updated
                    api_key.created api_key.expired api_key.expiring api_key.revoked api_key.updated
                    api_key_exposure.created business.created business.imported business.updated client_token.created
                    client_token.revoked client_token.updated customer.created customer.imported customer.updated
                    discount.created discount.imported discount.updated discount_group.created discount_group.updated
                    payment_method.deleted payment_method.saved payout.created payout.paid price.created price.imported
                    price.updated product.created product.imported product.updated report.created report.updated
                    subscription.activated subscription.canceled subscription.created subscription.imported
                    subscription.past_due subscription.paused subscription.resumed subscription.trialing
                    subscription.updated transaction.billed transaction.canceled transaction.completed
                    transaction.created transaction.paid transaction.past_due transaction.payment_failed
                    transaction.ready transaction.revised transaction.updated""";
        }

        @Override
        JsonNode event(String type) {
            return json("""
                    {'event_id': 'evt_1', 'event_type': '%s', 'data': {'id': 'own_1', 'transaction_id': 'txn_1', 'action': 'refund',
                     'status': '%s', 'currency_code': 'USD', 'totals': {'total': '100'}, 'details': {'totals': {'grand_total': '100'}}}}""", type, type.startsWith("adjustment.") ? "approved" : "paid");
        }
    }

    /** The actions on payments and refunds, and one action of each other kind of resource. */
    @Nested
    class GoCardless extends EventTypesContract {
        private final GoCardlessMock api = new GoCardlessMock();
        private final Endpoint endpoint = Endpoint.of(Fixtures.settings("gocardless", "key") + ", " + api.settings());

        @AfterEach
        void stop() {
            api.close();
        }

        @Override
        Endpoint endpoint() {
            return endpoint;
        }

        @Override
        String documentedTypes() {
            return """
                    payments.cancelled payments.chargeback_cancelled payments.chargeback_settled payments.charged_back
                    payments.confirmed payments.created payments.customer_approval_denied
                    payments.customer_approval_granted payments.failed payments.late_failure_settled payments.paid_out
                    payments.resubmission_requested payments.sds_settlement_delayed payments.submitted
                    payments.surcharge_fee_debited refunds.created refunds.failed refunds.funds_returned refunds.paid
                    refunds.refund_settled billing_requests.fulfilled creditors.updated customers.created
                    exports.completed instalment_schedules.created mandates.active organisations.disconnected
                    outbound_payments.created payer_authorisations.completed payment_account_transactions.created
                    payouts.paid scheme_identifiers.activated subscriptions.payment_created""";
        }

        @Override
        JsonNode event(String type) {
            String[] parts = type.split("\\.", 2);
            return json(
                    "{'id': 'EV1', 'resource_type': '%s', 'action': '%s', 'links': {'payment': 'PM1', 'refund': 'RF1'}}",
                    parts[0], parts[1]);
        }

        @Override
        String futureType() {
            return "payments.teleported";
        }
    }

    /** From the event types of Square's Node SDK, without the variants of those on custom attributes. */
    @Nested
    class Square extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return Fixtures.of("square");
        }

        @Override
        String documentedTypes() {
            return """
                    bank_account.created bank_account.disabled bank_account.verified booking.created booking.updated
                    card.automatically_updated card.created card.disabled card.forgotten card.updated
                    catalog.version.updated customer.created customer.custom_attribute.deleted
                    customer.custom_attribute.updated customer.custom_attribute_definition.created
                    customer.custom_attribute_definition.deleted customer.custom_attribute_definition.updated
                    customer.deleted customer.updated device.code.paired device.created dispute.created
                    dispute.evidence.added dispute.evidence.created dispute.evidence.deleted dispute.evidence.removed
                    dispute.state.changed dispute.state.updated gift_card.activity.created gift_card.activity.updated
                    gift_card.created gift_card.customer_linked gift_card.customer_unlinked gift_card.updated
                    inventory.count.updated invoice.canceled invoice.created invoice.deleted invoice.payment_made
                    invoice.published invoice.refunded invoice.scheduled_charge_failed invoice.updated job.created
                    job.updated labor.scheduled_shift.created labor.scheduled_shift.deleted
                    labor.scheduled_shift.published labor.scheduled_shift.updated labor.shift.created
                    labor.shift.deleted labor.shift.updated labor.timecard.created labor.timecard.deleted
                    labor.timecard.updated location.created location.updated loyalty.account.created
                    loyalty.account.deleted loyalty.account.updated loyalty.event.created loyalty.program.created
                    loyalty.program.updated loyalty.promotion.created loyalty.promotion.updated
                    oauth.authorization.revoked online_checkout.location_settings.updated
                    online_checkout.merchant_settings.updated order.created order.fulfillment.updated order.updated
                    payment.created payment.updated payout.failed payout.paid payout.sent refund.created
                    refund.updated subscription.created subscription.updated
                    team_member.created team_member.updated team_member.wage_setting.updated terminal.action.created
                    terminal.action.updated terminal.checkout.created terminal.checkout.updated terminal.refund.created
                    terminal.refund.updated transfer_order.created transfer_order.deleted transfer_order.updated
                    vendor.created vendor.updated""";
        }

        @Override
        JsonNode event(String type) {
            return json("""
                    {'event_id': 'E1', 'type': '%s', 'data': {'object': {'%s': {'id': 'OWN', 'payment_id': 'P1', 'status': 'COMPLETED',
                     'state': 'LOST', 'disputed_payment': {'payment_id': 'P1'}, 'amount_money': {'amount': 100, 'currency': 'USD'}}}}}""", type, type.substring(0, type.indexOf('.')));
        }

        @Override
        String futureType() {
            return "payment.teleported";
        }
    }

    /** From Razorpay's list of all webhook events. */
    @Nested
    class Razorpay extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return Fixtures.of("razorpay");
        }

        @Override
        String documentedTypes() {
            return """
                    order.paid payment.authorized payment.captured payment.failed payment.downtime.started
                    payment.downtime.resolved payment.downtime.updated refund.created refund.processed refund.failed
                    refund.speed_changed payment.dispute.created payment.dispute.won payment.dispute.lost
                    payment.dispute.closed payment.dispute.under_review payment.dispute.action_required
                    invoice.partially_paid invoice.paid invoice.expired subscription.authenticated
                    subscription.activated subscription.charged subscription.completed subscription.updated
                    subscription.pending subscription.halted subscription.cancelled subscription.paused
                    subscription.resumed transfer.processed transfer.failed settlement.processed
                    product.route.under_review product.route.needs_clarification product.route.activated qr_code.created
                    qr_code.credited qr_code.closed virtual_account.created virtual_account.credited
                    virtual_account.closed payment_link.paid payment_link.partially_paid payment_link.cancelled
                    payment_link.expired account.app.authorization_revoked payout.pending payout.rejected payout.queued
                    payout.initiated payout.processed payout.updated payout.reversed payout.failed
                    payout.downtime.started payout.downtime.resolved fund_account.validation.completed
                    fund_account.validation.failed payout_link.pending payout_link.issued payout_link.processing
                    payout_link.processed payout_link.attempted payout_link.cancelled transaction.created""";
        }

        @Override
        JsonNode event(String type) {
            boolean carriesPayment = type.matches("payment\\.(?!downtime).*|refund\\..*|.*[._](paid|charged|credited)");
            return json("{'event': '%s', 'payload': %s}", type, carriesPayment ? """
                    {'payment': {'entity': {'id': 'pay_1', 'status': 'captured', 'amount': 100, 'currency': 'INR'}},
                     'refund': {'entity': {'id': 'rfnd_1', 'payment_id': 'pay_1', 'status': 'processed', 'amount': 100, 'currency': 'INR'}},
                     'dispute': {'entity': {'id': 'disp_1', 'payment_id': 'pay_1', 'status': 'lost', 'amount': 100, 'currency': 'INR'}}}""" : "{}");
        }
    }

    @Nested
    class Paystack extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return Fixtures.of("paystack");
        }

        @Override
        String documentedTypes() {
            return """
                    bank.transfer.rejected charge.dispute.create charge.dispute.remind charge.dispute.resolve
                    charge.success customeridentification.failed customeridentification.success
                    dedicatedaccount.assign.failed dedicatedaccount.assign.success invoice.create invoice.payment_failed
                    invoice.update paymentrequest.pending paymentrequest.success refund.failed refund.needs-attention
                    refund.pending refund.processed refund.processing subscription.create subscription.disable
                    subscription.expiring_cards subscription.not_renew transfer.failed transfer.reversed
                    transfer.success""";
        }

        @Override
        JsonNode event(String type) {
            return json("""
                    {'event': '%s', 'data': {'id': 1, 'reference': 'A-17', 'transaction_reference': 'A-17', 'refund_reference': 'R1',
                     'transaction': {'reference': 'A-17'}, 'resolution': 'merchant-accepted', 'amount': 100, 'refund_amount': 100, 'currency': 'NGN'}}""", type);
        }
    }

    /** A generic sender's documentation is its mapping. */
    @Nested
    class Generic extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return Endpoint.of(Fixtures.settings("standard-webhooks", Fixtures.SECRET)
                    .replace("events: {", "events: {ping: ignored, 'customer.*': ignored, "));
        }

        @Override
        String documentedTypes() {
            return "paid declined waiting refunding refunded bounced queried lost won ping customer.created";
        }

        @Override
        JsonNode event(String type) {
            return json("{'type': '%s', 'data': {'payment': 'P1', 'id': 'X1', 'amount': 1, 'currency': 'EUR'}}", type);
        }
    }
}
