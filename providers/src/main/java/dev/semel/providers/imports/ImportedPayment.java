package dev.semel.providers.imports;

import dev.semel.core.Fact;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One row's payment.
 *
 * @param charge its other ID at the provider, by which some events name it
 * @param totals of the movements that the file has columns for
 */
public record ImportedPayment(
        String providerId,
        @Nullable String charge,
        Instant createdAt,
        Money amount,
        Fact.Stage stage,
        Map<Movement, Total> totals,
        Map<ReferenceKind, String> references) {
    /** {@code at} is when the money last moved, as nearly as the file says. */
    public record Total(long minorUnits, Instant at) {}

    public long total(Movement movement) {
        Total total = totals.get(movement);
        return total == null ? 0 : total.minorUnits();
    }

    public Instant lastDate() {
        return totals.values().stream()
                .map(Total::at)
                .reduce(createdAt, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }
}
