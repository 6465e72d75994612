package dev.semel.api.operation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.core.Ids;
import dev.semel.core.OperationKind;
import dev.semel.core.Subject;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Instruction;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One call to a provider, and how far it has come.
 *
 * @param capturedBefore what its payment had captured when it began
 * @param leased whether someone is at work on it
 */
public record Operation(
        Instruction instruction,
        Call call,
        String account,
        String paymentId,
        String idempotencyKey,
        boolean split,
        long capturedBefore,
        Instant createdAt,
        Progress progress,
        long lease,
        boolean leased) {

    public enum State {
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

    /** {@code nextAt} is when to ask the provider again, and null when the schedule has ended. */
    public record Progress(
            State state,
            boolean resendable,
            @Nullable String failure,
            @Nullable JsonNode nextAction,
            int asks,
            @Nullable Instant nextAt) {
        public static Progress starting(State state, Instant now) {
            return new Progress(state, state == State.SENDING, null, null, 0, now);
        }

        Progress in(State next) {
            return new Progress(next, resendable, failure, next.isSettled() ? null : nextAction, asks, nextAt);
        }

        Progress ended(State end, @Nullable String why) {
            return new Progress(end, false, why, null, asks, null);
        }

        Progress askingAt(@Nullable Instant next) {
            return new Progress(state, resendable, failure, nextAction, asks + 1, next);
        }
    }

    public String id() {
        return instruction.operation();
    }

    public OperationKind kind() {
        return instruction.kind();
    }

    public State state() {
        return progress.state();
    }

    public Operation with(Progress next) {
        return new Operation(
                instruction,
                call,
                account,
                paymentId,
                idempotencyKey,
                split,
                capturedBefore,
                createdAt,
                next,
                lease,
                leased);
    }

    /** The refund that it made, if its payment has one. */
    public Optional<PaymentView.Refund> refundIn(PaymentView payment) {
        String refundId = Ids.refund(account, id());
        return payment.refunds().stream()
                .filter(refund -> refund.id().equals(refundId))
                .findFirst();
    }

    /** A later call only mentions its payment: an imported charge must stay free to join its payment intent. */
    public Subject subject() {
        return kind().makesPayment()
                ? Subject.ofOperation(id())
                : new Subject(requireNonNull(instruction.providerId()), Subject.Link.MENTIONED, List.of());
    }

    /** The capture that follows its authorisation, where the provider does not capture by itself. */
    public String captureId() {
        return OperationKind.CAPTURE.id(id());
    }
}
