package dev.semel.core;

import dev.semel.core.Fact.Dispute;
import dev.semel.core.Fact.DisputeMovement;
import dev.semel.core.Fact.Funds;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** One dispute: its reports in their true order, and the movements of money that the provider lists for it. */
final class DisputeHistory {
    private static final Comparator<Dispute> TRUE_ORDER = Comparator.comparingInt(Dispute::step)
            .thenComparing(Dispute::at)
            .thenComparing(Dispute::funds)
            .thenComparing(Dispute::state)
            .thenComparingLong(report -> report.amount().minorUnits());
    private static final Comparator<DisputeMovement> EARLIEST = Comparator.comparing(DisputeMovement::at)
            .thenComparingLong(part -> -part.amount().minorUnits());

    private record PartKey(String id, boolean returned) {}

    private final SortedSet<Dispute> reports = new TreeSet<>(TRUE_ORDER);
    private final Map<PartKey, DisputeMovement> parts = new HashMap<>();

    void add(Fact.Monetary fact) {
        if (fact instanceof DisputeMovement part) {
            parts.merge(new PartKey(part.id(), part.returned()), part, BinaryOperator.minBy(EARLIEST));
        } else {
            reports.add((Dispute) fact);
        }
    }

    /** The amount that the dispute began with. */
    long firstAmount() {
        return reports.isEmpty() ? amount() : reports.first().amount().minorUnits();
    }

    /** The highest amount that was disputed. */
    long amount() {
        Collection<? extends Fact.Monetary> known = reports.isEmpty() ? parts.values() : reports;
        return known.stream()
                .mapToLong(fact -> fact.amount().minorUnits())
                .max()
                .orElse(0);
    }

    DisputeState state() {
        return reports.isEmpty() ? DisputeState.OPEN : reports.last().state();
    }

    /** The times of all that says something about the money. */
    Stream<Instant> timesOfFunds() {
        return Stream.<Fact>concat(
                        parts.values().stream(),
                        reports.stream()
                                .filter(report -> report.funds() != Funds.UNSTATED && report.funds() != Funds.ITEMIZED))
                .map(Fact::at);
    }

    /** Whether nothing shows that the dispute was under way before this time. */
    boolean mayHaveBegunAfter(Instant time) {
        if (parts.values().stream().anyMatch(part -> !part.returned())) {
            return parts.values().stream().noneMatch(part -> part.at().isBefore(time));
        }
        if (reports.isEmpty()) {
            return false;
        }
        Dispute first = reports.first();
        return !first.at().isBefore(time)
                && first.funds() != Funds.RETURNED
                && (first.state() == DisputeState.OPEN || first.state() == DisputeState.INQUIRY);
    }

    /** What the dispute withheld by each date. Listed movements replace what the reports up to them say. */
    RunningBalance withheld() {
        Optional<Instant> listedUntil = Stream.<Fact>concat(
                        parts.values().stream(), reports.stream().filter(report -> report.funds() == Funds.ITEMIZED))
                .map(Fact::at)
                .max(Comparator.naturalOrder());
        if (listedUntil.isEmpty()) {
            return fromReports(reports);
        }
        Instant until = listedUntil.get().plus(Refunds.SAME_MOMENT);
        RunningBalance listed = new RunningBalance();
        parts.values().forEach(part -> listed.add(part.at(), part.amount().minorUnits() * (part.returned() ? -1 : 1)));
        if (!parts.isEmpty() && parts.values().stream().allMatch(DisputeMovement::returned)) {
            // Only a plain report can then say what was taken.
            List<Dispute> withdrawals = reports.stream()
                    .filter(report ->
                            report.funds() == Funds.WITHDRAWN && !report.at().isAfter(until))
                    .toList();
            listed.addAll(fromReports(withdrawals));
        }
        RunningBalance withheld = listed.max(new RunningBalance());
        for (Dispute report : reports) {
            // While money is withheld, a later withdrawal only restates the listed ones.
            if (report.at().isAfter(until) && (report.funds() != Funds.WITHDRAWN || withheld.total() == 0)) {
                withheld.set(report.at(), after(report, withheld.total(), false));
            }
        }
        return withheld;
    }

    private static RunningBalance fromReports(Collection<Dispute> reports) {
        RunningBalance withheld = new RunningBalance();
        boolean followsReturn = false;
        for (Dispute report : reports) {
            withheld.set(report.at(), after(report, withheld.total(), followsReturn));
            if (report.funds() != Funds.UNSTATED) {
                followsReturn = report.funds() == Funds.RETURNED;
            }
        }
        return withheld;
    }

    private static long after(Dispute report, long withheld, boolean followsReturn) {
        long amount = report.amount().minorUnits();
        return switch (report.funds()) {
            case UNSTATED, ITEMIZED -> withheld;
            // Without a return in between, a second withdrawal only restates the first.
            case WITHDRAWN -> followsReturn ? Math.addExact(withheld, amount) : amount;
            case RETURNED -> Math.max(0, withheld - amount);
            case CLEARED -> 0;
        };
    }
}
