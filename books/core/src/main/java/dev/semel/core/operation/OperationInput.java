package dev.semel.core.operation;

import dev.semel.core.OperationKind;
import dev.semel.core.PaymentState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can happen to a payment's operations. The findings of a reply or a look-up are booked before they get here. */
public sealed interface OperationInput {
    /**
     * Another payment for the same order.
     *
     * @param split whether it said that it pays only a part
     */
    record OrderPayment(String id, PaymentState state, boolean split) {}

    /** A client asks for a new payment. */
    record Pay(Instruction instruction, String idempotencyKey, boolean split, List<OrderPayment> others)
            implements OperationInput {}

    /** A client asks for a capture, a cancellation or a refund. Without an amount it takes all that is left. */
    record Modify(
            String operation,
            OperationKind kind,
            @Nullable Long amount,
            String idempotencyKey,
            @Nullable String options)
            implements OperationInput {}

    /** A client hands over the result of a shopper's step. */
    record Details(
            String operation,
            Instruction.StepResult result,
            String idempotencyKey,
            @Nullable String options) implements OperationInput {}

    /** The books may hold new evidence, such as a webhook. */
    record Review() implements OperationInput {}

    /**
     * Someone has taken the operation's lease, to follow it up.
     *
     * @param now whether to ask the provider even if the schedule says that it is too early
     */
    record Resume(String operation, boolean now, List<OrderPayment> others) implements OperationInput {}

    /** What came of a {@link OperationCommand.AskProvider}, in order. */
    record Asked(String operation, List<Attempt> attempts) implements OperationInput {}

    /** An operator gives the outcome. */
    record Decide(String operation, boolean succeeded) implements OperationInput {}

    /** An operator takes an outcome back. */
    record TakeBack(String operation) implements OperationInput {}
}
