package dev.semel.sandbox;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The endpoint that creates a refund. */
final class StripeRefunds {
    private StripeRefunds() {}

    static Work create(StripeCall call) {
        StripeForm form = call.form;
        form.allowOnly(Set.of(
                "payment_intent",
                "charge",
                "amount",
                "reason",
                "metadata",
                "refund_application_fee",
                "reverse_transfer"));
        Optional<StripeAccount.Part<StripePayment.Charge>> charge =
                form.text("charge").map(id -> call.account.charges.get(id, "charge"));
        StripePayment payment = charge.map(StripeAccount.Part::payment)
                .orElseGet(() -> call.account.intents.get(form.required("payment_intent"), "payment_intent"));
        Optional<Long> asked = form.amount("amount", payment.terms.currency());
        Map<String, String> metadata = form.metadata();
        return turn -> {
            if (payment.captured() == 0
                    || charge.filter(named -> named.value().declineCode() != null)
                            .isPresent()) {
                throw StripeErrors.rejection(400, null, "There is no captured charge to refund.");
            }
            long amount = asked.orElse(payment.refundable());
            checkRefundable(payment, amount);
            return SandboxResponse.of(200, StripeJson.refund(payment, refund(call, payment, amount, metadata, turn)));
        };
    }

    private static void checkRefundable(StripePayment payment, long amount) {
        if (payment.chargedBack > 0) {
            throw StripeErrors.rejection(400, "charge_disputed", "The charge has been charged back.");
        }
        if (payment.refundable() == 0) {
            throw StripeErrors.rejection(400, "charge_already_refunded", "The charge has been refunded in full.");
        }
        if (amount > payment.refundable()) {
            throw StripeErrors.badParameter(
                    "amount", "amount_too_large", "Only %d can be refunded.".formatted(payment.refundable()));
        }
    }

    private static Transfer refund(
            StripeCall call, StripePayment payment, long amount, Map<String, String> metadata, Turn turn) {
        RefundFate fate = RefundFate.draw(payment, turn);
        BalanceMovement.Status first =
                fate == RefundFate.PENDING_FIRST ? BalanceMovement.Status.PENDING : BalanceMovement.Status.SUCCEEDED;
        Transfer refund = call.stripe(turn).refund(payment, amount, metadata, first);
        call.account.refunds.add(refund.id, new StripeAccount.Part<>(payment, refund));
        if (fate != RefundFate.SUCCEEDS) {
            BalanceMovement.Status last =
                    fate == RefundFate.FAILS_LATER ? BalanceMovement.Status.FAILED : BalanceMovement.Status.SUCCEEDED;
            call.world.later(later -> call.account.byItself(later).settleRefund(payment, refund, last));
        }
        return refund;
    }
}
