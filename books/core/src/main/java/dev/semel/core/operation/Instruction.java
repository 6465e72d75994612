package dev.semel.core.operation;

import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import org.jspecify.annotations.Nullable;

/**
 * One thing to ask of a provider.
 *
 * @param operation its ID, which is also the provider's idempotency key and the reference on what it makes
 * @param providerId the payment that it concerns; null for a new payment, and for one that the provider has not named
 * @param charge the details of a new payment, or of the one that {@code payment} made
 * @param payment the ID of the operation that made the payment, for a shopper's step and for an unnamed payment's cancellation
 * @param options a JSON object of the provider's own fields
 */
public record Instruction(
        String operation,
        OperationKind kind,
        long amount,
        String currency,
        @Nullable String subAccount,
        @Nullable String providerId,
        @Nullable Charge charge,
        @Nullable String payment,
        @Nullable String options,
        @Nullable StepResult step) {

    public Instruction(
            String operation,
            OperationKind kind,
            long amount,
            String currency,
            @Nullable String subAccount,
            @Nullable String providerId,
            @Nullable Charge charge,
            @Nullable String payment) {
        this(operation, kind, amount, currency, subAccount, providerId, charge, payment, null, null);
    }

    /**
     * What the shopper's browser brought back from a redirect or a challenge.
     *
     * @param details a JSON object
     */
    public record StepResult(
            @Nullable String details, @Nullable String paymentData) {}

    /** The payment method is a token of the provider's, never a card number. A checkout has none. */
    public record Charge(
            String orderId,
            @Nullable String paymentMethod,
            @Nullable String customer,
            @Nullable String returnUrl,
            boolean offSession) {}

    public Instruction with(@Nullable String providerOptions, @Nullable StepResult result) {
        return new Instruction(
                operation, kind, amount, currency, subAccount, providerId, charge, payment, providerOptions, result);
    }

    /** Without the customer, and without what may describe them: their token, the return URL and the provider's own fields. */
    public Instruction anonymous() {
        Charge order = charge == null ? null : new Charge(charge.orderId(), null, null, null, charge.offSession());
        return new Instruction(operation, kind, amount, currency, subAccount, providerId, order, payment);
    }

    public Money money() {
        return Money.of(amount, currency);
    }
}
