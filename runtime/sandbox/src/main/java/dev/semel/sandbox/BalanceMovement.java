package dev.semel.sandbox;

import java.util.Map;

/**
 * A line in the provider's books: a hold, a debit or a refund, with whatever the caller attached to it.
 *
 * @param account Stripe's connected account (empty for the platform's own) or Adyen's merchant account
 * @param paymentId the PaymentIntent, or the payment's pspReference
 * @param id the charge or refund, or the operation's pspReference
 * @param reference Adyen's reference; empty for Stripe
 * @param idempotencyKey of the call that caused it; empty if there was none
 * @param amount in ISO 4217 minor units
 */
public record BalanceMovement(
        Gateway gateway,
        String account,
        String paymentId,
        String id,
        String reference,
        Map<String, String> metadata,
        String idempotencyKey,
        String currency,
        long amount,
        Status status) {
    public BalanceMovement {
        metadata = Map.copyOf(metadata);
    }

    /** Only a movement that has succeeded counts as money moved. */
    public enum Status {
        PENDING,
        SUCCEEDED,
        FAILED
    }
}
