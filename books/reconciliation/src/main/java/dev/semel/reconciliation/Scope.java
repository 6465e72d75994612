package dev.semel.reconciliation;

import dev.semel.database.Row;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What to compare: the lines with these names, these lines, and these payments. Each brings the rest of its payment along. */
record Scope(Set<String> names, Set<String> lineIds, Set<String> paymentIds) {
    static Scope empty() {
        return new Scope(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
    }

    static Scope ofLine(String lineId) {
        return new Scope(Set.of(), Set.of(lineId), Set.of());
    }

    static Scope ofPayment(String paymentId) {
        return new Scope(Set.of(), Set.of(), Set.of(paymentId));
    }

    /** Adds what a row has under {@code name}, {@code line_id} and {@code payment_id}. */
    void add(Row row) {
        Optional.ofNullable(row.optionalText("name")).ifPresent(names::add);
        Optional.ofNullable(row.optionalText("line_id")).ifPresent(lineIds::add);
        Optional.ofNullable(row.optionalText("payment_id")).ifPresent(paymentIds::add);
    }
}
