package dev.semel.core.operation;

import dev.semel.core.OperationKind;
import dev.semel.core.operation.Operation.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the replies to one ask do to their operation. What the provider's facts prove is laid over this afterwards. */
final class Replies {
    /** The failure code of an operation for which the provider named another amount or currency. */
    static final String OTHER_AMOUNT = "amount_mismatch";

    static final String NOT_RUN = "not_run";

    private Replies() {}

    static Operation apply(Operation asked, List<Attempt> attempts) {
        // A send is repeated within one ask only after it has proven to have had no effect, so the last speaks for all.
        Reply last = null;
        for (Attempt attempt : attempts) {
            last = attempt.reply() == null ? last : attempt.reply();
        }
        Operation operation = last == null ? asked : apply(asked, last);
        for (Attempt attempt : attempts) {
            if (attempt.reply() == null && !attempt.findings().isEmpty() && operation.isUndecided()) {
                // A look-up is newer than any reply, which may be a replay.
                Status status = operation.status();
                operation = operation.with(new Status(
                        status.state(),
                        status.failure(),
                        stepOf(operation, attempt.findings().get(0).nextAction()),
                        false));
            }
        }
        return operation;
    }

    private static Operation apply(Operation operation, Reply reply) {
        if (reply instanceof Reply.Unknown unknown) {
            return unknown.resendable()
                    ? operation
                    : operation.with(operation.retry().noMoreSends());
        }
        if (reply instanceof Reply.NotRun) {
            Operation counted = operation.with(operation.retry().plusSends(-1));
            return counted.state() == OperationState.SENDING ? notRun(counted, NOT_RUN) : counted;
        }
        if (reply instanceof Reply.Rejected rejected) {
            return operation.state() == OperationState.SENDING
                    ? notRun(operation, rejected.code())
                    : refused(operation, rejected.code(), rejected.replayed());
        }
        Reply.Answered answered = (Reply.Answered) reply;
        if (answered.failure() != null && operation.kind() == OperationKind.DETAILS) {
            // It ends the shopper's attempt, whether or not the payment takes another.
            return operation.isUndecided() ? operation.with(Status.failed(answered.failure())) : operation;
        }
        if (answered.failure() != null && answered.findings().isEmpty()) {
            return refused(operation, answered.failure(), answered.replayed());
        }
        Operation heard = operation.with(operation.retry().noMoreSends());
        if (!heard.isUndecided()) {
            return heard;
        }
        boolean differs = answered.failure() == null
                && answered.amount() != null
                && !answered.amount().equals(operation.instruction().money());
        return heard.with(new Status(
                OperationState.PROCESSING,
                differs ? OTHER_AMOUNT : answered.failure(),
                stepOf(heard, answered.nextAction()),
                false));
    }

    /** An operation is SENDING only until anyone else takes it up, so its one send is all that there ever was. */
    private static Operation notRun(Operation operation, String code) {
        return operation.with(new Status(OperationState.NOT_RUN, code, null, false));
    }

    /** A refusal speaks for its own send. It ends the operation only if no other is open, or if it is the key's stored answer. */
    private static Operation refused(Operation operation, String code, boolean replayed) {
        Operation counted = operation.with(operation.retry().plusSends(-1));
        boolean proven = (replayed || counted.retry().openSends() <= 0) && counted.state() != OperationState.PROCESSING;
        return proven && counted.isUndecided() ? counted.with(Status.failed(code)) : counted;
    }

    /** Stripe answers a capture or a cancellation with the whole payment, and so with its step. */
    private static @Nullable String stepOf(Operation operation, @Nullable String nextAction) {
        return Guards.isChange(operation) ? null : nextAction;
    }
}
