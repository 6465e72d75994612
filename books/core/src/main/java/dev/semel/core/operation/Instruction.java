package dev.semel.core.operation;

import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import org.jspecify.annotations.Nullable;

/**
 * One thing to ask of a provider.
 *
 * @param operation its ID, which is also the provider's idempotency key and the reference on what it makes
 * @param providerId the payment that it concerns; null for a new payment, and for one that the provider has not named
 * @param charge the details of a new payment, or of the unnamed payment that is to be cancelled
 * @param payment the ID of the operation that made the unnamed payment that is to be cancelled
 */
public record Instruction(
        String operation,
        OperationKind kind,
        long amount,
        String currency,
        @Nullable String subAccount,
        @Nullable String providerId,
        @Nullable Charge charge,
        @Nullable String payment) {

    /** The payment method is a token of the provider's, never a card number. */
    public record Charge(
            String orderId,
            String paymentMethod,
            @Nullable String customer,
            @Nullable String returnUrl,
            boolean offSession) {}

    public Money money() {
        return Money.of(amount, currency);
    }
}
