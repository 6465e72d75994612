package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Stripe's objects as JSON. The fields that never vary here come from stripe-objects.json. */
final class StripeJson {
    private static final ObjectNode TEMPLATES = SandboxJson.resource("stripe-objects.json");

    private StripeJson() {}

    static ObjectNode intent(StripePayment payment) {
        ObjectNode intent = start("payment_intent", payment.id, payment.terms.amount(), payment.created, payment)
                .put("amount_capturable", payment.capturable())
                .put("amount_received", payment.captured())
                .put("canceled_at", payment.canceledAt)
                .put("cancellation_reason", payment.cancellationReason)
                .put("capture_method", captureMethod(payment))
                .put("client_secret", payment.clientSecret())
                .put("customer", payment.customer)
                .put("description", payment.description)
                .put(
                        "latest_charge",
                        payment.charges.isEmpty()
                                ? null
                                : payment.latestCharge().id())
                .put("payment_method", payment.paymentMethod)
                .put("status", payment.status.wireName());
        intent.set("metadata", SandboxJson.object(payment.metadata));
        if (payment.declineCode != null) {
            intent.set("last_payment_error", cardError(payment));
        }
        if (payment.status == StripePayment.Status.REQUIRES_ACTION) {
            intent.putObject("next_action")
                    .put("type", "redirect_to_url")
                    .putObject("redirect_to_url")
                    .put("return_url", payment.returnUrl)
                    .put("url", payment.shopperUrl);
        }
        return intent;
    }

    static ObjectNode cardError(StripePayment payment) {
        return SandboxJson.object()
                .put("type", "card_error")
                .put("code", errorCode(payment.declineCode))
                .put("decline_code", payment.declineCode)
                .put("charge", payment.latestCharge().id())
                .put("message", "The card was declined.");
    }

    static ObjectNode charge(StripePayment payment, StripePayment.Charge attempt) {
        ObjectNode charge = start("charge", attempt.id(), payment.terms.amount(), attempt.created(), payment)
                .put("customer", payment.customer)
                .put("description", payment.description)
                .put("payment_intent", payment.id)
                .put("payment_method", attempt.paymentMethod());
        charge.set("metadata", SandboxJson.object(payment.metadata));
        if (attempt.declineCode() != null) {
            charge.withObjectProperty("outcome")
                    .put("network_status", "declined_by_network")
                    .put("reason", attempt.declineCode())
                    .put("seller_message", "The bank declined the payment.")
                    .put("type", "issuer_declined");
            return charge.put("failure_code", errorCode(attempt.declineCode()))
                    .put("failure_message", "The card was declined.")
                    .put("paid", false)
                    .put("status", "failed");
        }
        long refunded = payment.refundedOrReserved() + payment.releasedAsRefund;
        charge.withObject("/payment_method_details/card").put("amount_authorized", payment.terms.amount());
        return charge.put("amount_captured", payment.captured())
                .put("amount_refunded", refunded)
                .put("balance_transaction", payment.balanceTransactionKnown ? "txn_" + suffix(attempt.id()) : null)
                .put("captured", payment.captured() > 0)
                .put("disputed", !payment.disputes.isEmpty())
                .put("receipt_url", "https://receipts.example/payment/" + attempt.id())
                .put("refunded", refunded > 0 && payment.refundable() == 0);
    }

    static ObjectNode refund(StripePayment payment, Transfer transfer) {
        ObjectNode refund = start("refund", transfer.id, transfer.amount, transfer.created, payment)
                .put("balance_transaction", "txn_" + suffix(transfer.id))
                .put("charge", payment.latestCharge().id())
                .put("payment_intent", payment.id)
                .put("status", transfer.status.name().toLowerCase(Locale.ROOT));
        refund.set("metadata", SandboxJson.object(transfer.labels.metadata()));
        if (transfer.status == BalanceMovement.Status.FAILED) {
            refund.put("failure_balance_transaction", "txn_F" + suffix(transfer.id))
                    .put("failure_reason", "expired_or_canceled_card");
        }
        return refund;
    }

    static ObjectNode dispute(StripePayment payment, StripeDispute source) {
        ObjectNode dispute = start("dispute", source.id, source.amount, source.created, payment)
                .put("charge", payment.latestCharge().id())
                .put("is_charge_refundable", source.status.startsWith("warning") || source.status.equals("won"))
                .put("payment_intent", payment.id)
                .put("status", source.status);
        dispute.withObjectProperty("evidence_details")
                .put("due_by", source.created + Duration.ofDays(10).toSeconds());
        dispute.withObject("/payment_method_details/card")
                .put("case_type", source.balanceChanges.isEmpty() ? "inquiry" : "chargeback");
        for (StripeDispute.BalanceChange change : source.balanceChanges) {
            dispute.withArrayProperty("balance_transactions")
                    .add(start("balance_transaction", change.id(), change.amount(), change.created(), payment)
                            .put("available_on", change.created())
                            .put("net", change.amount())
                            .put("reporting_category", change.amount() < 0 ? "dispute" : "dispute_reversal")
                            .put("source", source.id));
        }
        return dispute;
    }

    private static ObjectNode start(String kind, String id, long amount, long created, StripePayment payment) {
        ObjectNode object = SandboxJson.object()
                .put("id", id)
                .put("object", kind)
                .put("amount", amount)
                .put("created", created)
                .put("currency", payment.terms.currency().toLowerCase(Locale.ROOT));
        return object.setAll(TEMPLATES.required(kind).<ObjectNode>deepCopy());
    }

    private static String captureMethod(StripePayment payment) {
        if (payment.terms.manualCapture()) {
            return "manual";
        }
        return payment.asynchronousCapture ? "automatic_async" : "automatic";
    }

    private static String errorCode(@Nullable String declineCode) {
        return "authentication_required".equals(declineCode) ? "authentication_required" : "card_declined";
    }

    private static String suffix(String id) {
        return id.substring(id.indexOf('_') + 1);
    }
}
