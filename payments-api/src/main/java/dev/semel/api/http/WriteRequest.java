package dev.semel.api.http;

import dev.semel.common.Json;
import dev.semel.core.Ids;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.OperationInput;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import java.util.Currency;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a merchant asks for, whatever the spelling of its JSON. */
sealed interface WriteRequest {
    String OPTIONS = "provider_options";

    OperationKind kind();

    /** Operation, target and parameters. A default is left out, so that a new parameter changes no old fingerprint. */
    Map<String, @Nullable Object> parameters();

    /** A digest of each parameter. */
    default SortedMap<String, String> fingerprint() {
        SortedMap<String, String> digests = new TreeMap<>();
        parameters().forEach((name, value) -> {
            if (value != null) {
                digests.put(name, Ids.digest(value.toString()));
            }
        });
        return digests;
    }

    /** Derived, so that the same request finds the same operation and provider key after a purge or a restore. */
    default String operationId(String merchant, String key) {
        return kind().id(merchant, key, Json.text(fingerprint()));
    }

    record Pay(
            Source source,
            Money amount,
            Instruction.Charge charge,
            boolean capture,
            @Nullable String subAccount,
            boolean split,
            @Nullable String options)
            implements WriteRequest {
        static Pay parse(byte[] json, String merchant, Sources sources) {
            RequestBody body = new RequestBody(json, NewPayment.class);
            Source source = sources.named(body.text("source", 64))
                    .filter(found -> found.merchant().equals(merchant))
                    .orElseThrow(() -> Problem.badField("source", "is not one of your sources"));
            String subAccount = body.optionalText("sub_account", 80);
            if (subAccount != null && !subAccount.matches("[\\w.-]+")) {
                throw Problem.badField("sub_account", "must be a connected account's ID or a merchant account's name");
            }
            boolean confirm = body.flag("confirm", true);
            if (!confirm) {
                requireCheckout(body);
            }
            return new Pay(
                    source,
                    new Money(RequestBody.required("amount", body.amount()), currency(body)),
                    new Instruction.Charge(
                            body.text("order_id", 255),
                            confirm ? token(body) : null,
                            body.optionalText("customer", 255),
                            returnUrl(body),
                            body.flag("off_session", false)),
                    body.flag("capture", true),
                    subAccount,
                    body.flag("split_payment", false),
                    body.object(OPTIONS));
        }

        private static void requireCheckout(RequestBody body) {
            if (body.optionalText("payment_method", 255) != null) {
                throw Problem.badField(
                        "payment_method", "must be left out with confirm: false, because the shopper chooses it");
            }
            if (body.flag("off_session", false)) {
                throw Problem.badField(
                        "off_session", "must be left out with confirm: false, which needs the shopper's browser");
            }
        }

        @Override
        public String operationId(String merchant, String key) {
            return charge.paymentMethod() == null
                    ? kind().checkoutId(merchant, key, Json.text(fingerprint()))
                    : WriteRequest.super.operationId(merchant, key);
        }

        private static Currency currency(RequestBody body) {
            try {
                return Money.currency(body.text("currency", 255));
            } catch (IllegalArgumentException e) {
                throw Problem.badField("currency", "must be an ISO 4217 code, such as EUR");
            }
        }

        private static String token(RequestBody body) {
            String token = body.optionalText("payment_method", 255);
            if (token == null) {
                throw Problem.badField(
                        "payment_method", "is missing. To let the shopper choose one, send confirm: false");
            }
            if (CardNumbers.occurIn(token) || !token.matches("[\\w-]+")) {
                throw Problem.badField(
                        "payment_method",
                        "must be the provider's token for a stored payment method, never a card number");
            }
            return token;
        }

        private static @Nullable String returnUrl(RequestBody body) {
            String url = body.optionalText("return_url", 1_024);
            if (url != null && !url.matches("[A-Za-z][A-Za-z0-9+.-]*://\\S*")) {
                throw Problem.badField("return_url", "must be an absolute URL");
            }
            return url;
        }

        @Override
        public OperationKind kind() {
            return capture ? OperationKind.PAYMENT : OperationKind.AUTHORIZATION;
        }

        @Override
        public Map<String, @Nullable Object> parameters() {
            Map<String, @Nullable Object> all = new HashMap<>();
            all.put("operation", "payment");
            // The account, so that renaming a source does not make a retry a new payment.
            all.put("source", source.account());
            all.put("amount", amount.minorUnits());
            all.put("currency", amount.currency());
            all.put("order_id", charge.orderId());
            all.put("payment_method", charge.paymentMethod());
            all.put("customer", charge.customer());
            all.put("return_url", charge.returnUrl());
            all.put("sub_account", subAccount);
            all.put("capture", capture ? null : "false");
            all.put("off_session", charge.offSession() ? "true" : null);
            all.put("split_payment", split ? "true" : null);
            all.put("confirm", charge.paymentMethod() == null ? "false" : null);
            all.put(OPTIONS, options);
            return all;
        }
    }

    /** A request about a payment that exists. */
    sealed interface OnPayment extends WriteRequest {
        String paymentId();

        OperationInput input(String operation, String key);
    }

    /** A capture, a cancellation or a refund. Without an amount it takes all that is left. */
    record Modify(
            OperationKind kind,
            String paymentId,
            @Nullable Long amount,
            @Nullable String options) implements OnPayment {

        static Modify parse(OperationKind kind, String paymentId, byte[] json) {
            String id = Query.text("id", paymentId);
            RequestBody body = new RequestBody(json, OptionalAmount.class);
            return new Modify(kind, id, body.amount(), body.object(OPTIONS));
        }

        @Override
        public OperationInput input(String operation, String key) {
            return new OperationInput.Modify(operation, kind, amount, key, options);
        }

        @Override
        public Map<String, @Nullable Object> parameters() {
            Map<String, @Nullable Object> all = new HashMap<>(Map.of("operation", kind, "payment", paymentId));
            all.put("amount", amount);
            all.put(OPTIONS, options);
            return all;
        }
    }

    /** The result of a shopper's step. */
    record Details(
            String paymentId,
            Instruction.StepResult result,
            @Nullable String options) implements OnPayment {

        private static final int LONGEST_PAYMENT_DATA = 100_000;

        static Details parse(String paymentId, byte[] json) {
            RequestBody body = new RequestBody(json, StepDetails.class);
            return new Details(
                    Query.text("id", paymentId),
                    new Instruction.StepResult(
                            body.object("details"), body.optionalText("payment_data", LONGEST_PAYMENT_DATA)),
                    body.object(OPTIONS));
        }

        @Override
        public OperationKind kind() {
            return OperationKind.DETAILS;
        }

        @Override
        public OperationInput input(String operation, String key) {
            return new OperationInput.Details(operation, result, key, options);
        }

        @Override
        public Map<String, @Nullable Object> parameters() {
            Map<String, @Nullable Object> all = new HashMap<>(Map.of("operation", kind(), "payment", paymentId));
            all.put("details", result.details());
            all.put("payment_data", result.paymentData());
            all.put(OPTIONS, options);
            return all;
        }
    }
}
