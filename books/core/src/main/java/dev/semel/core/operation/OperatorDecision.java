package dev.semel.core.operation;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.OperationKind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An operator's outcome for an operation. It stands in for the provider's answer until the provider gives one.
 *
 * @param from the state that the operation was in
 * @param acceptsAmount whether the operator was shown that the provider names another amount
 * @param capturesSeparately the account's setting at the time; null in a decision from before it was recorded
 */
public record OperatorDecision(
        boolean succeeded,
        Instant at,
        OperationState from,
        boolean acceptsAmount,
        @Nullable Boolean capturesSeparately,
        Fate fate) {
    public enum Fate {
        STANDING,
        CONFIRMED,
        CONTRADICTED,
        TAKEN_BACK
    }

    OperatorDecision ended(Fate how) {
        return new OperatorDecision(succeeded, at, from, acceptsAmount, capturesSeparately, how);
    }

    /** Whether "succeeded" says only that a payment was authorised, which is all that the provider's answer would have said. */
    boolean leavesCaptureToDo(Operation operation, Capabilities capabilities) {
        return operation.kind() == OperationKind.PAYMENT
                && requireNonNullElse(capturesSeparately, capabilities.capturesSeparately());
    }
}
