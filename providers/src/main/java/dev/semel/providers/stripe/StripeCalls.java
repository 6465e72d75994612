package dev.semel.providers.stripe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Instruction;
import dev.semel.providers.UnsupportedException;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.ProviderOptions;
import dev.semel.providers.api.ProviderOptions.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Makes the requests to Stripe. */
final class StripeCalls {

    static final String OPERATION_KEY = "semel_operation";

    /** Stripe refuses a request that chooses its payment methods in two ways. */
    private static final List<String> METHOD_CHOICES =
            List.of("automatic_payment_methods", "allowed_payment_method_types", "payment_method_types");

    private final String orderKey;
    private final ProviderOptions options;

    StripeCalls(String orderKey) {
        this.orderKey = orderKey;
        this.options = new ProviderOptions()
                .refusing(
                        Reason.AMOUNT,
                        "amount amount_to_capture currency *.request_partial_authorization *.request_overcapture")
                .refusing(Reason.REFERENCE, "payment_intent charge origin expand metadata." + OPERATION_KEY)
                .refusingPath(Reason.REFERENCE, "metadata." + orderKey)
                .refusing(
                        Reason.CAPTURE,
                        "*.capture_method *.request_multicapture final_capture confirm confirmation_method")
                .refusing(Reason.OWN_FIELD, "payment_method confirmation_token source customer off_session return_url")
                .refusing(Reason.CARD_DATA, "payment_method_data source_data payment_method_options.card.cvc");
    }

    void checkOptions(Instruction instruction) {
        options.of(instruction);
    }

    Call prepare(Instruction instruction) {
        ObjectNode given = options.of(instruction);
        Map<String, Object> form = new HashMap<>();
        given.properties().forEach(field -> flatten(field.getKey(), field.getValue(), form));
        String path = switch (instruction.kind()) {
            case PAYMENT, AUTHORIZATION ->
                payment(instruction, METHOD_CHOICES.stream().anyMatch(given::has), form);
            case REFUND -> refund(instruction, form);
            case CAPTURE -> {
                form.put("amount_to_capture", StripeFacts.UNITS.fromIso(instruction.money()));
                yield intentPath(instruction) + "/capture";
            }
            case CANCEL -> intentPath(instruction) + "/cancel";
            case DETAILS -> intentPath(instruction);
        };
        return StripeClient.call(path, instruction.subAccount(), form);
    }

    private static void flatten(String name, JsonNode value, Map<String, Object> form) {
        if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                flatten(name + "[" + i + "]", value.get(i), form);
            }
        } else if (value.isObject()) {
            value.properties().forEach(field -> flatten(name + "[" + field.getKey() + "]", field.getValue(), form));
        } else if (!value.isNull()) {
            form.put(name, value.asText());
        }
    }

    private String payment(Instruction instruction, boolean methodsAreChosen, Map<String, Object> form) {
        Instruction.Charge charge = requireNonNull(instruction.charge());
        addAmountAndOperation(instruction, form);
        form.put("currency", instruction.currency().toLowerCase(Locale.ROOT));
        form.put("metadata[" + orderKey + "]", charge.orderId());
        if (instruction.kind() == OperationKind.AUTHORIZATION) {
            form.put("capture_method", "manual");
        }
        if (charge.customer() != null) {
            form.put("customer", charge.customer());
        }
        // A checkout's return URL is left out: Stripe takes one only with a confirmation, which the browser makes.
        if (charge.paymentMethod() != null) {
            confirmWith(charge.paymentMethod(), charge, methodsAreChosen, form);
        } else if (!methodsAreChosen) {
            form.put("automatic_payment_methods[enabled]", true);
        }
        return "/v1/payment_intents";
    }

    private static void confirmWith(
            String token, Instruction.Charge charge, boolean methodsAreChosen, Map<String, Object> form) {
        if (!token.matches("[a-z]+_\\w+")) {
            throw new UnsupportedException("payment_method", "must be one of Stripe's tokens, such as pm_…");
        }
        form.put("payment_method", token);
        form.put("confirm", true);
        if (charge.offSession()) {
            form.put("off_session", true);
        }
        if (charge.returnUrl() != null) {
            form.put("return_url", charge.returnUrl());
        } else if (!methodsAreChosen) {
            form.put("automatic_payment_methods[enabled]", true);
            form.put("automatic_payment_methods[allow_redirects]", "never");
        }
    }

    private static String refund(Instruction instruction, Map<String, Object> form) {
        String payment = requireNonNull(instruction.providerId());
        addAmountAndOperation(instruction, form);
        form.put(StripeLookUps.parameterFor(payment), payment);
        return "/v1/refunds";
    }

    private static void addAmountAndOperation(Instruction instruction, Map<String, Object> form) {
        form.put("amount", StripeFacts.UNITS.fromIso(instruction.money()));
        form.put("metadata[" + OPERATION_KEY + "]", instruction.operation());
    }

    private static String intentPath(Instruction instruction) {
        String payment = requireNonNull(instruction.providerId());
        if (!StripeLookUps.isIntent(payment)) {
            throw new UnsupportedException("id", "names a charge without a PaymentIntent, which Semel can only refund");
        }
        return "/v1/payment_intents/" + StripeClient.encode(payment);
    }
}
