package dev.semel.core;

public enum PaymentState {
    CREATED,
    PROCESSING,
    UNKNOWN,
    AUTHORIZED,
    SUCCEEDED,
    FAILED,
    CANCELED,
    PARTIALLY_REFUNDED,
    REFUNDED
}
