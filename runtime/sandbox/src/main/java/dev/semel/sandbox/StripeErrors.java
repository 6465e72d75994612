package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** Stripe's error replies. The codes and types are Stripe's; the wording is not. */
final class StripeErrors {
    static final String INVALID_REQUEST = "invalid_request_error";

    private StripeErrors() {}

    static ObjectNode error(String type, @Nullable String code, String message) {
        ObjectNode error = SandboxJson.object().put("type", type).put("message", message);
        return code == null ? error : error.put("code", code);
    }

    static SandboxResponse reply(int status, ObjectNode error) {
        return SandboxResponse.of(status, SandboxJson.object().set("error", error));
    }

    static Rejection rejection(int status, @Nullable String code, String message) {
        return new Rejection(reply(status, error(INVALID_REQUEST, code, message)));
    }

    static Rejection badParameter(String name, @Nullable String code, String message) {
        return new Rejection(reply(400, error(INVALID_REQUEST, code, message).put("param", name)));
    }

    /** An unknown ID is 404 in the path, and 400 in a parameter. */
    static Rejection noSuch(String kind, String id, String parameter) {
        ObjectNode error = error(INVALID_REQUEST, "resource_missing", "No such %s: '%s'".formatted(kind, id));
        return new Rejection(reply(parameter.equals("id") ? 404 : 400, error.put("param", parameter)));
    }

    static Rejection unexpectedState(StripePayment payment, String action) {
        String message =
                "Cannot %s this PaymentIntent while its status is %s.".formatted(action, payment.status.wireName());
        return new Rejection(reply(
                400,
                error(INVALID_REQUEST, "payment_intent_unexpected_state", message)
                        .set("payment_intent", StripeJson.intent(payment))));
    }
}
