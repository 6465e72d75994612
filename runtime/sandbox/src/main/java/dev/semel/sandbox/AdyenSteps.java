package dev.semel.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The endpoint that takes the result of a shopper's step. */
final class AdyenSteps {

    private static final String PREFIX = "step_";

    private AdyenSteps() {}

    /** Both a redirect's result, and the token and the result of a native step. */
    static String resultFor(AdyenPayment payment) {
        return PREFIX + payment.id;
    }

    static ObjectNode nativeStep(AdyenPayment payment) {
        boolean isFirst = payment.shopperPassed == null;
        ObjectNode step = SandboxJson.object().put("resultCode", isFirst ? "IdentifyShopper" : "ChallengeShopper");
        step.putObject("action")
                .put("type", "threeDS2")
                .put("subtype", isFirst ? "fingerprint" : "challenge")
                .put("paymentMethodType", "scheme")
                .put("token", resultFor(payment));
        return step;
    }

    static Work details(AdyenCall call) {
        JsonNode details = call.body.path("details");
        String result = details.path(details.has("threeDSResult") ? "threeDSResult" : "redirectResult")
                .asText();
        if (!result.startsWith(PREFIX)
                || !(call.world.books.find(result.substring(PREFIX.length())).orElse(null)
                        instanceof AdyenPayment payment)
                || payment.gateway != call.gateway) {
            throw AdyenCall.invalid("14_004", "The details belong to no payment.");
        }
        return turn -> AdyenPayments.reply(payment, finish(call.adyen(turn), payment));
    }

    private static ObjectNode finish(AdyenLifecycle adyen, AdyenPayment payment) {
        if (payment.status == AdyenPayment.Status.AWAITING_SHOPPER) {
            if (payment.shopperPassed == null && payment.card.behaviour() == TestCard.Behaviour.NEEDS_NATIVE_STEPS) {
                payment.shopperPassed = true;
                return nativeStep(payment);
            }
            if (payment.shopperPassed == null) {
                throw AdyenCall.invalid("14_004", "The shopper has not taken the step.");
            }
            if (payment.shopperPassed) {
                adyen.authorise(payment);
            } else {
                adyen.refuse(payment, "3D Not Authenticated");
            }
        }
        ObjectNode result = AdyenPayments.result(payment, resultCode(payment));
        return payment.status == AdyenPayment.Status.REFUSED ? result.put("refusalReasonCode", "11") : result;
    }

    static String resultCode(AdyenPayment payment) {
        return switch (payment.status) {
            case RECEIVED, AWAITING_SHOPPER -> "Received";
            case REFUSED -> "Refused";
            case AUTHORISED -> "Authorised";
            case CANCELLED -> "Cancelled";
        };
    }
}
