package dev.semel.providers.adyen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.semel.common.Json;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Instruction;
import dev.semel.providers.UnsupportedException;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.ProviderOptions;
import dev.semel.providers.api.ProviderOptions.Reason;
import java.net.URLEncoder;
import java.util.Map;

/** Makes the requests to Adyen's Checkout API. */
final class AdyenCalls {

    private static final int LONGEST_METADATA = 80;

    /** Adyen requires a return URL even where no redirect can happen. This one leads nowhere. */
    private static final String NO_RETURN_URL = "https://semel.invalid/";

    private static final ProviderOptions OPTIONS = new ProviderOptions()
            .refusing(Reason.AMOUNT, "amount additionalAmount dccQuote order additionalData.allowPartialAuth")
            .refusing(Reason.REFERENCE, "reference paymentReference metadata.order_id additionalData.metadata.order_id")
            .refusing(Reason.CAPTURE, """
                    *.captureDelayHours *.manualCapture *.authorisationType *.authenticationOnly threeDSAuthenticationOnly
                    additionalData.industryUsage""")
            .refusing(Reason.OWN_FIELD, """
                    merchantAccount returnUrl shopperReference details paymentData paymentMethod.storedPaymentMethodId
                    paymentMethod.recurringDetailReference""")
            .refusing(Reason.CARD_DATA, """
                    card bankAccount paymentMethod.number paymentMethod.cvc paymentMethod.iban paymentMethod.bankAccountNumber
                    *.encryptedCard *.encryptedCardNumber *.encryptedExpiryMonth *.encryptedExpiryYear *.encryptedSecurityCode
                    *.encryptedPassword *.encryptedBankAccountNumber *.encryptedBankLocationId *.card.encrypted.json""");

    private AdyenCalls() {}

    static void checkOptions(Instruction instruction) {
        OPTIONS.of(instruction);
    }

    /** {@code version} begins the path. */
    static Call prepare(Instruction instruction, String merchantAccount, String version) {
        ObjectNode body = OPTIONS.of(instruction);
        if (instruction.kind() != OperationKind.DETAILS) {
            body.put("merchantAccount", merchantAccount).put("reference", instruction.operation());
        }
        if (instruction.kind() != OperationKind.CANCEL && instruction.kind() != OperationKind.DETAILS) {
            body.putObject("amount")
                    .put("currency", instruction.currency())
                    .put("value", AdyenFacts.UNITS.fromIso(instruction.money()));
        }
        String payment = "/payments/" + URLEncoder.encode(String.valueOf(instruction.providerId()), UTF_8);
        String path = switch (instruction.kind()) {
            case PAYMENT, AUTHORIZATION -> payment(instruction, requireNonNull(instruction.charge()), body);
            case CAPTURE -> payment + "/captures";
            case CANCEL ->
                instruction.providerId() == null ? cancellationByReference(instruction, body) : payment + "/cancels";
            case REFUND -> payment + "/refunds";
            case DETAILS -> details(requireNonNull(instruction.step()), body);
        };
        return new Call(version + path, Map.of("Content-Type", "application/json"), Json.text(body));
    }

    private static String payment(Instruction instruction, Instruction.Charge charge, ObjectNode body) {
        if (charge.paymentMethod() == null && charge.returnUrl() == null) {
            throw new UnsupportedException(
                    "return_url", "is missing. An Adyen checkout needs the page that the shopper returns to");
        }
        body.put("reference", Reference.of(instruction.operation(), charge.orderId()));
        body.put("returnUrl", requireNonNullElse(charge.returnUrl(), NO_RETURN_URL));
        if (charge.customer() != null) {
            body.put("shopperReference", charge.customer());
        }
        if (charge.orderId().length() <= LONGEST_METADATA) {
            body.withObjectProperty("metadata").put("order_id", charge.orderId());
        }
        if (instruction.kind() == OperationKind.AUTHORIZATION) {
            body.withObjectProperty("additionalData").put("manualCapture", "true");
        }
        if (charge.paymentMethod() == null) {
            return "/sessions";
        }
        ObjectNode method = body.withObjectProperty("paymentMethod");
        method.putIfAbsent("type", body.textNode("scheme"));
        method.put("storedPaymentMethodId", charge.paymentMethod());
        body.putIfAbsent("shopperInteraction", body.textNode("ContAuth"));
        body.putIfAbsent(
                "recurringProcessingModel",
                body.textNode(charge.offSession() ? "UnscheduledCardOnFile" : "CardOnFile"));
        return "/payments";
    }

    private static String cancellationByReference(Instruction instruction, ObjectNode body) {
        String unnamed = requireNonNull(instruction.payment());
        body.put("reference", Reference.ofCancellation(instruction.operation(), unnamed));
        body.put(
                "paymentReference",
                Reference.of(unnamed, requireNonNull(instruction.charge()).orderId()));
        return "/cancels";
    }

    private static String details(Instruction.StepResult step, ObjectNode body) {
        if (step.details() == null) {
            throw new UnsupportedException(
                    "details", "is missing. Give what the shopper brought back, such as {\"redirectResult\": \"…\"}");
        }
        body.putRawValue("details", new RawValue(step.details()));
        if (step.paymentData() != null) {
            body.put("paymentData", step.paymentData());
        }
        return "/payments/details";
    }
}
