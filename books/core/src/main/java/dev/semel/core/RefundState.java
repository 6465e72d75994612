package dev.semel.core;

public enum RefundState {
    UNKNOWN,
    PENDING,
    SUCCEEDED,
    FAILED
}
