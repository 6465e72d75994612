package dev.semel.core.operation;

import dev.semel.core.Fact;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The state of the machine: one payment with its operations, read under the payment's lock.
 *
 * @param operations oldest first
 * @param leased the IDs of those that someone is at work on
 * @param booked the facts that the machine has put into the books so far
 */
public record PaymentOperations(
        String account,
        String paymentId,
        ProviderRecord provider,
        List<Operation> operations,
        Set<String> leased,
        Map<OwnFacts.Key, List<Fact>> booked) {

    /** A payment that does not exist yet. */
    public static PaymentOperations none(String account, String paymentId) {
        return new PaymentOperations(account, paymentId, ProviderRecord.NOTHING, List.of(), Set.of(), Map.of());
    }

    public Optional<Operation> operation(String id) {
        return operations.stream()
                .filter(operation -> operation.id().equals(id))
                .findFirst();
    }
}
