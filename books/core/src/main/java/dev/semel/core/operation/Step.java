package dev.semel.core.operation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one input.
 *
 * @param operations all of the payment's, in their new states and their old order, followed by any that have begun
 */
public record Step(
        List<Operation> operations,
        List<OperationCommand> commands,
        @Nullable OperationRefusal refusal) {
    public Operation operation(String id) {
        return operations.stream()
                .filter(operation -> operation.id().equals(id))
                .findFirst()
                .orElseThrow();
    }
}
