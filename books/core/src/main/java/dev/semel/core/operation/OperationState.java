package dev.semel.core.operation;

/** How far an operation has come. The names are stored, and clients see them. */
public enum OperationState {
    /** Committed, and on its first way to the provider. */
    SENDING,
    UNKNOWN,
    /** The provider has it, and the outcome is still to come. */
    PROCESSING,
    SUCCEEDED,
    FAILED,
    /** It is proven to have had no effect, so its key is free again. */
    NOT_RUN;

    public boolean isSettled() {
        return this == SUCCEEDED || this == FAILED || this == NOT_RUN;
    }
}
