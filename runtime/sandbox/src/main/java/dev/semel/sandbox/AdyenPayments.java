package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The endpoints that go by the merchant's reference: making a payment, and abandoning one. */
final class AdyenPayments {
    private static final Duration CANCELLABLE_BY_REFERENCE = Duration.ofHours(24);

    /** References need not be unique; the latest payment wins. */
    private final Map<Reference, AdyenPayment> byReference = new HashMap<>();

    private record Reference(Gateway gateway, String merchantAccount, String text) {}

    Work create(AdyenCall call) {
        String account = call.merchantAccount();
        Reference reference = new Reference(call.gateway, account, call.required("reference", "130"));
        String returnUrl = call.required("returnUrl", "14_030");
        if (!call.body.path("paymentMethod").isObject()) {
            throw AdyenCall.invalid("14_006", "The object paymentMethod is required.");
        }
        TestCard card = call.card()
                .orElseThrow(() -> AdyenCall.invalid("800", "No such storedPaymentMethodId. Try pm_card_visa."));
        SimulatedPayment.Terms terms = call.terms();
        return turn -> {
            AdyenPayment payment = call.adyen(turn).create(call.gateway, terms.takenBy(call.gateway, turn));
            payment.card = card.in(turn);
            payment.returnUrl = returnUrl;
            call.world.books.add(payment);
            byReference.put(reference, payment);
            return reply(payment, putToBank(call.world, payment, turn));
        };
    }

    static SandboxResponse reply(AdyenPayment payment, ObjectNode result) {
        result.put("merchantReference", payment.terms.labels().reference());
        return SandboxResponse.of(
                200,
                result.set("amount", new AdyenCall.Amount(payment.terms.currency(), payment.terms.amount()).json()));
    }

    Work cancelByReference(AdyenCall call) {
        Reference reference =
                new Reference(call.gateway, call.merchantAccount(), call.required("paymentReference", "702"));
        Labels labels = call.labels();
        return turn -> {
            AdyenLifecycle adyen = call.adyen(turn);
            AdyenPayment payment = byReference.get(reference);
            Transfer cancellation = adyen.operation(payment == null ? 0 : payment.terms.amount(), labels);
            Instant now = call.world.clock.instant();
            if (payment == null) {
                // Under the cancellation's own ID, so that the webhook has no originalReference.
                SimulatedPayment.Terms none = new SimulatedPayment.Terms(
                        reference.merchantAccount(), 0, "EUR", true, Labels.reference(reference.text()));
                adyen.reject(
                        "TECHNICAL_CANCEL",
                        new AdyenPayment(call.gateway, cancellation.id, none, now),
                        cancellation,
                        "Transaction not found");
            } else if (isCancellable(payment) && now.isBefore(payment.created.plus(CANCELLABLE_BY_REFERENCE))) {
                adyen.cancel("TECHNICAL_CANCEL", payment, cancellation);
            } else {
                adyen.reject("TECHNICAL_CANCEL", payment, cancellation, "The payment cannot be cancelled");
            }
            return SandboxResponse.of(
                    201,
                    AdyenModifications.receipt(reference.merchantAccount(), cancellation)
                            .put("paymentReference", reference.text()));
        };
    }

    /** Adyen documents this only for an authorised payment, so the sandbox can play both answers for a waiting one. */
    private static boolean isCancellable(AdyenPayment payment) {
        return payment.isHeld()
                || (payment.status == AdyenPayment.Status.AWAITING_SHOPPER
                        && payment.card.behaviour() != TestCard.Behaviour.SHOPPER_TIMES_OUT);
    }

    static void disputeIfDue(World world, AdyenPayment payment) {
        if (payment.card.behaviour() != TestCard.Behaviour.DISPUTED || payment.captured() == 0) {
            return;
        }
        world.later(turn -> {
            if (payment.refundable() > 0 && payment.chargedBack == 0) {
                AdyenLifecycle adyen = world.adyen(payment.gateway, turn);
                Transfer dispute = adyen.operation(payment.refundable(), Labels.NONE);
                adyen.report("NOTIFICATION_OF_CHARGEBACK", payment, dispute);
                adyen.chargeBack(payment, dispute);
            }
        });
    }

    static ObjectNode putToBank(World world, AdyenPayment payment, Turn turn) {
        AdyenLifecycle adyen = world.adyen(payment.gateway, turn);
        return switch (payment.card.behaviour()) {
            case APPROVED, DISPUTED -> {
                adyen.authorise(payment);
                disputeIfDue(world, payment);
                yield result(payment, "Authorised");
            }
            case DECLINED -> refuse(adyen, payment, "Refused", "2");
            case INSUFFICIENT_FUNDS -> refuse(adyen, payment, "Not enough balance", "12");
            case APPROVED_LATER -> {
                world.later(later -> world.adyen(payment.gateway, later).authorise(payment));
                yield result(payment, "Received");
            }
            case DECLINED_THEN_APPROVED -> {
                world.later(later -> world.adyen(payment.gateway, later).authorise(payment));
                yield refuse(adyen, payment, "Acquirer Error", "4");
            }
            case NEEDS_NATIVE_STEPS -> {
                payment.status = AdyenPayment.Status.AWAITING_SHOPPER;
                yield AdyenSteps.nativeStep(payment);
            }
            case NEEDS_SHOPPER, NEEDS_DETAILS, SHOPPER_FAILS, SHOPPER_TIMES_OUT -> {
                payment.status = AdyenPayment.Status.AWAITING_SHOPPER;
                Shopper.actAsTheCardSays(world, payment);
                // Adyen may leave the pspReference out beside an action, so the sandbox always does.
                ObjectNode redirect = SandboxJson.object().put("resultCode", "RedirectShopper");
                redirect.putObject("action")
                        .put("type", "redirect")
                        .put("method", "GET")
                        .put("paymentMethodType", "scheme")
                        .put("url", Shopper.url(world, payment));
                yield redirect;
            }
        };
    }

    private static ObjectNode refuse(AdyenLifecycle adyen, AdyenPayment payment, String reason, String code) {
        adyen.refuse(payment, reason);
        return result(payment, "Refused").put("refusalReason", reason).put("refusalReasonCode", code);
    }

    static ObjectNode result(AdyenPayment payment, String resultCode) {
        return SandboxJson.object().put("pspReference", payment.id).put("resultCode", resultCode);
    }
}
