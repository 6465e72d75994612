package dev.semel.api.simulation;

import dev.semel.core.operation.OperationInput;
import dev.semel.core.operation.OperationMachine;
import dev.semel.core.operation.PaymentOperations;
import dev.semel.core.operation.Step;

/** The code under test. By default it is Semel as it is; a test overrides a method to put a known fault back. */
interface Variant {
    Variant SEMEL = new Variant() {};

    default Step step(PaymentOperations state, OperationInput input, OperationMachine.Context context) {
        return OperationMachine.step(state, input, context);
    }

    /** Whether writes stay held after a restore until the books have caught up. */
    default boolean holdsWritesAfterRestore() {
        return true;
    }

    default void readHugeReply() {}
}
