package dev.semel.sandbox;

/**
 * What really happened to a payment, by the provider's own books. Amounts are in ISO 4217 minor units and net of
 * whatever was undone. The order ID is empty if the payment was made without one.
 */
public record Paid(
        String providerId,
        String orderId,
        String state,
        String currency,
        long captured,
        long refunded,
        long chargedBack) {}
