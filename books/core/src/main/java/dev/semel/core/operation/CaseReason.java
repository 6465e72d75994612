package dev.semel.core.operation;

/** Why an operation needs a person. The names are stored. */
public enum CaseReason {
    /** The schedule ended without an outcome. */
    NO_OUTCOME,
    /** The provider names another amount or currency than was asked for. */
    OTHER_AMOUNT,
    /** The shopper's step is still open, and the provider refused to cancel it. */
    NOT_CANCELLED,
    /** An operator confirmed an authorisation, and it cannot be captured without the provider's ID for it. */
    NOT_NAMED,
    /** A withdrawn checkout was paid, and the money could not be given back. */
    NOT_RETURNED,
    /** The provider's outcome is not the one that an operator gave. Only a person closes this case. */
    CONTRADICTED
}
