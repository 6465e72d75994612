package dev.semel.console.view;

import dev.semel.ledger.general.EntryKind;
import dev.semel.reconciliation.closing.MonthStatement;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A picture of the way from a month's sales to its payouts: each bar begins where the one before it ended. */
public final class Waterfall {
    /** {@code left} and {@code width} are thousandths. {@code kind} is null for the two balances. */
    public record Bar(String label, @Nullable EntryKind kind, BigInteger amount, int left, int width) {}

    private record Step(String label, @Nullable EntryKind kind, BigInteger from, BigInteger amount) {}

    private Waterfall() {}

    public static List<Bar> of(MonthStatement.ProviderMonth month) {
        List<Step> steps = new ArrayList<>(
                List.of(new Step("At the provider, at the start", null, BigInteger.ZERO, month.openingBalance())));
        BigInteger running = month.openingBalance();
        for (MonthStatement.MovementTotal movement : month.movements()) {
            steps.add(new Step(
                    movement.kind() == EntryKind.CAPTURE ? "Sales" : DisplayFormat.label(movement.kind()),
                    movement.kind(),
                    running,
                    movement.amount()));
            running = running.add(movement.amount());
        }
        steps.add(new Step("At the provider, at the end", null, BigInteger.ZERO, month.closingBalance()));
        DoubleSummaryStatistics ends = steps.stream()
                .flatMap(step -> Stream.of(step.from(), step.from().add(step.amount())))
                .mapToDouble(BigInteger::doubleValue)
                .summaryStatistics();
        double scale = 1_000 / Math.max(1, ends.getMax() - ends.getMin());
        return steps.stream()
                .map(step -> new Bar(
                        step.label(),
                        step.kind(),
                        step.amount(),
                        (int) ((step.from().min(step.from().add(step.amount())).doubleValue() - ends.getMin()) * scale),
                        (int) Math.ceil(step.amount().abs().doubleValue() * scale)))
                .toList();
    }
}
