package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The endpoints that change a payment. Each only acknowledges receipt; its webhook tells the outcome. */
final class AdyenModifications {
    private AdyenModifications() {}

    static Work capture(AdyenCall call) {
        AdyenPayment payment = call.payment();
        AdyenCall.Amount amount = call.amount();
        return modify(call, payment, amount, (capture, turn) -> {
            if (!payment.isHeld() || !fits(amount, payment, payment.terms.amount())) {
                call.adyen(turn).reject("CAPTURE", payment, capture, "Insufficient balance on payment");
                return;
            }
            call.adyen(turn).capture(payment, capture);
            AdyenPayments.disputeIfDue(call.world, payment);
            payment.card.faultAfterPayment().ifPresent(turn::force);
            if (turn.suffers(Fault.CAPTURE_FAILS_LATER)) {
                call.world.later(later -> {
                    if (payment.refunds.isEmpty() && payment.chargedBack == 0) {
                        call.adyen(later).failCapture(payment, capture);
                    }
                });
            }
        });
    }

    static Work cancel(AdyenCall call) {
        AdyenPayment payment = call.payment();
        return modify(call, payment, null, (cancellation, turn) -> {
            if (payment.isHeld()) {
                call.adyen(turn).cancel("CANCELLATION", payment, cancellation);
            } else {
                call.adyen(turn).reject("CANCELLATION", payment, cancellation, "The payment cannot be cancelled");
            }
        });
    }

    static Work refund(AdyenCall call) {
        AdyenPayment payment = call.payment();
        AdyenCall.Amount amount = call.amount();
        return modify(call, payment, amount, (refund, turn) -> {
            AdyenLifecycle adyen = call.adyen(turn);
            if (!fits(amount, payment, payment.refundable() - payment.chargedBack)) {
                adyen.reject("REFUND", payment, refund, "Insufficient balance on payment");
                return;
            }
            adyen.reserveRefund(payment, refund);
            switch (RefundFate.draw(payment, turn)) {
                case SUCCEEDS -> adyen.completeRefund(payment, refund);
                case PENDING_FIRST ->
                    call.world.later(later -> call.adyen(later).completeRefund(payment, refund));
                case FAILS_LATER -> {
                    adyen.completeRefund(payment, refund);
                    call.world.later(later -> call.adyen(later).undoRefund("REFUND_FAILED", payment, refund));
                }
            }
        });
    }

    static Work reverse(AdyenCall call) {
        AdyenPayment payment = call.payment();
        return modify(call, payment, null, (reversal, turn) -> {
            if (payment.isHeld() || payment.refundable() - payment.chargedBack == reversal.amount) {
                call.adyen(turn).cancelOrRefund(payment, reversal);
            } else {
                call.adyen(turn)
                        .reject("CANCEL_OR_REFUND", payment, reversal, "The payment cannot be reversed in full");
            }
        });
    }

    static ObjectNode receipt(String merchantAccount, Transfer operation) {
        ObjectNode receipt = SandboxJson.object()
                .put("merchantAccount", merchantAccount)
                .put("pspReference", operation.id)
                .put("status", "received");
        String reference = operation.labels.reference();
        return reference.isEmpty() ? receipt : receipt.put("reference", reference);
    }

    /** Without an amount the modification is for the whole payment: what was captured, or else what is held. */
    private static Work modify(
            AdyenCall call,
            AdyenPayment payment,
            AdyenCall.@Nullable Amount amount,
            BiConsumer<Transfer, Turn> decision) {
        Labels labels = call.labels();
        return turn -> {
            long whole = payment.captured() > 0 ? payment.captured() : payment.terms.amount();
            Transfer operation = call.adyen(turn).operation(amount == null ? whole : amount.value(), labels);
            decision.accept(operation, turn);
            ObjectNode receipt = receipt(payment.terms.account(), operation).put("paymentPspReference", payment.id);
            return SandboxResponse.of(201, amount == null ? receipt : receipt.set("amount", amount.json()));
        };
    }

    private static boolean fits(AdyenCall.Amount amount, AdyenPayment payment, long available) {
        return amount.currency().equals(payment.terms.currency()) && amount.value() <= available;
    }
}
