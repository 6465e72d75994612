package dev.semel.reconciliation;

import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to compare: the lines with these names, these lines, and these payments. Each brings the rest of its payment along. */
record Scope(Set<String> names, Set<String> lineIds, Set<String> paymentIds) {
    static Scope ofLine(String lineId) {
        return new Scope(Set.of(), Set.of(lineId), Set.of());
    }

    static Scope ofPayment(String paymentId) {
        return new Scope(Set.of(), Set.of(), Set.of(paymentId));
    }

    /** A row that names something to compare. */
    record Item(
            String id,
            @Nullable String name,
            @Nullable String lineId,
            @Nullable String paymentId) {}

    static Scope of(Stream<Item> items) {
        Scope scope = new Scope(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
        items.forEach(item -> {
            Optional.ofNullable(item.name()).ifPresent(scope.names::add);
            Optional.ofNullable(item.lineId()).ifPresent(scope.lineIds::add);
            Optional.ofNullable(item.paymentId()).ifPresent(scope.paymentIds::add);
        });
        return scope;
    }
}
