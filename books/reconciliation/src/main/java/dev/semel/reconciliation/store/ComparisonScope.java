package dev.semel.reconciliation.store;

import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to compare: the lines with these names, these lines, and these payments. Each brings the rest of its payment along. */
public record ComparisonScope(Set<String> names, Set<String> lineIds, Set<String> paymentIds) {
    public static ComparisonScope ofLine(String lineId) {
        return new ComparisonScope(Set.of(), Set.of(lineId), Set.of());
    }

    public static ComparisonScope ofPayment(String paymentId) {
        return new ComparisonScope(Set.of(), Set.of(), Set.of(paymentId));
    }

    /** A row that names something to compare. */
    record Item(
            String id,
            @Nullable String name,
            @Nullable String lineId,
            @Nullable String paymentId) {}

    public static ComparisonScope of(Stream<Item> items) {
        ComparisonScope scope = new ComparisonScope(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
        items.forEach(item -> {
            Optional.ofNullable(item.name()).ifPresent(scope.names::add);
            Optional.ofNullable(item.lineId()).ifPresent(scope.lineIds::add);
            Optional.ofNullable(item.paymentId()).ifPresent(scope.paymentIds::add);
        });
        return scope;
    }
}
