package dev.semel.core.operation;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.OperationKind;
import dev.semel.core.Subject;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call to a provider, and how far it has come.
 *
 * @param split whether it pays only a part of its order
 * @param capturedBefore what its payment had captured when it began
 * @param decision the last one that an operator made on it
 * @param caseReason why it waits for a person, if it does
 */
public record Operation(
        Instruction instruction,
        String idempotencyKey,
        boolean split,
        long capturedBefore,
        Instant createdAt,
        Status status,
        Retry retry,
        @Nullable OperatorDecision decision,
        @Nullable CaseReason caseReason) {

    /**
     * Its state, and what a client is told with it.
     *
     * @param nextAction the step that the shopper must take, as JSON
     * @param provisional whether the state rests on an operator's decision or a withdrawal, so that the provider can
     *     still act otherwise
     */
    public record Status(
            OperationState state,
            @Nullable String failure,
            @Nullable String nextAction,
            boolean provisional) {
        static Status of(OperationState state) {
            return new Status(state, null, null, false);
        }

        static Status failed(String failure) {
            return new Status(OperationState.FAILED, failure, null, false);
        }

        Status provisionally() {
            return new Status(state, failure, nextAction, true);
        }
    }

    /**
     * How it is being followed up.
     *
     * @param openSends the sends that may have had an effect. Each is counted before it leaves, and only its own reply
     *     takes it off the count
     * @param nextAt when to ask the provider again; null when the schedule has ended
     */
    public record Retry(
            boolean resendable,
            int openSends,
            int asks,
            @Nullable Instant nextAt) {
        Retry noMoreSends() {
            return new Retry(false, openSends, asks, nextAt);
        }

        Retry plusSends(int sends) {
            return new Retry(resendable, openSends + sends, asks, nextAt);
        }

        Retry at(@Nullable Instant next) {
            return new Retry(resendable, openSends, asks, next);
        }

        Retry asked(@Nullable Instant next) {
            return new Retry(resendable, openSends, asks + 1, next);
        }
    }

    public String id() {
        return instruction.operation();
    }

    public OperationKind kind() {
        return instruction.kind();
    }

    public OperationState state() {
        return status.state();
    }

    /** Whether it is a payment that the shopper's browser finishes. */
    public boolean isCheckout() {
        return OperationKind.isCheckout(id());
    }

    /** Whether it is the cancellation of a checkout that the provider has not named, and so cannot close. */
    boolean isWithdrawal() {
        return kind() == OperationKind.CANCEL
                && instruction.payment() != null
                && OperationKind.isCheckout(instruction.payment());
    }

    /** Whether it still waits for its outcome, and nobody has given one in the provider's place. */
    boolean isUndecided() {
        return !state().isSettled() && !status.provisional();
    }

    /** Whether new evidence can still change it. */
    public boolean isOpen() {
        return !state().isSettled() || status.provisional();
    }

    /** How its own facts name its payment. A later call only mentions it: an imported charge may yet join its intent. */
    public Subject subject() {
        String providerId = instruction.providerId();
        return providerId == null
                ? Subject.ofOperation(requireNonNullElse(instruction.payment(), id()))
                : new Subject(providerId, Subject.Link.MENTIONED, List.of());
    }

    @Nullable
    OperatorDecision standingDecision() {
        return decision != null && decision.fate() == OperatorDecision.Fate.STANDING ? decision : null;
    }

    public Operation with(Status next) {
        return new Operation(
                instruction, idempotencyKey, split, capturedBefore, createdAt, next, retry, decision, caseReason);
    }

    public Operation with(Retry next) {
        return new Operation(
                instruction, idempotencyKey, split, capturedBefore, createdAt, status, next, decision, caseReason);
    }

    Operation with(OperatorDecision next) {
        return new Operation(
                instruction, idempotencyKey, split, capturedBefore, createdAt, status, retry, next, caseReason);
    }

    Operation withCase(@Nullable CaseReason next) {
        return new Operation(
                instruction, idempotencyKey, split, capturedBefore, createdAt, status, retry, decision, next);
    }
}
