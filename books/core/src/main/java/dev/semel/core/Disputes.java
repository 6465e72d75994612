package dev.semel.core;

import dev.semel.core.Fact.Dispute;
import dev.semel.core.Fact.Funds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How much is charged back: each dispute by its own ID, from its reports in their true order. */
final class Disputes {
    private static final Comparator<Dispute> TRUE_ORDER = Comparator.comparingInt(Dispute::step)
            .thenComparing(Dispute::at)
            .thenComparing(Dispute::funds)
            .thenComparing(Dispute::state)
            .thenComparingLong(report -> report.amount().minorUnits());

    private final List<Payment.Dispute> disputes = new ArrayList<>();
    private final Remainder imported;
    private boolean unplacedReport;

    Disputes(Facts facts, @Nullable String paymentId, long captured) {
        Map<String, SortedSet<Dispute>> byId = new TreeMap<>();
        List<Dispute> unnamed = new ArrayList<>();
        for (Dispute report : facts.all(Dispute.class)) {
            if (report.idMayBePayments() && report.id().equals(paymentId)) {
                unnamed.add(report);
            } else {
                byId.computeIfAbsent(report.id(), id -> new TreeSet<>(TRUE_ORDER))
                        .add(report);
            }
        }
        Map<Dispute, List<String>> candidates = new HashMap<>();
        unnamed.forEach(report -> candidates.put(report, disputesThatFit(report, byId)));
        candidates.forEach((report, ids) -> {
            if (ids.size() == 1) {
                byId.computeIfAbsent(ids.get(0), id -> new TreeSet<>(TRUE_ORDER))
                        .add(report);
            } else {
                unplacedReport = true;
            }
        });
        byId.forEach((id, reports) -> disputes.add(summarize(id, reports)));
        imported = facts.openings(Movement.CHARGEBACK).stream()
                .map(opening -> remainder(opening, byId, captured))
                .reduce(Remainder.NONE, Remainder::greater);
    }

    /** Reports do not say when a dispute began, so it is new only if it is too large for the imported total and fits beside it. */
    private static Remainder remainder(Fact.Opening opening, Map<String, SortedSet<Dispute>> byId, long captured) {
        long total = opening.amount().minorUnits();
        long rest = total;
        boolean unsure = false;
        for (Map.Entry<String, SortedSet<Dispute>> entry : byId.entrySet()) {
            SortedSet<Dispute> reports = entry.getValue();
            Payment.Dispute dispute = summarize(entry.getKey(), reports);
            boolean heldNothingSince = dispute.chargedBack() == 0
                    && reports.stream()
                            .allMatch(report -> report.funds() == Funds.UNSTATED
                                    || report.at().isBefore(opening.exportedFrom()));
            boolean fitsBeside = dispute.amount() <= captured - total;
            if (heldNothingSince || (fitsBeside && dispute.amount() > rest)) {
                continue;
            }
            Dispute first = reports.first();
            boolean mayBeNew = !first.at().isBefore(opening.exportedFrom())
                    && first.funds() != Funds.RETURNED
                    && (first.state() == DisputeState.OPEN || first.state() == DisputeState.INQUIRY);
            unsure |= fitsBeside && mayBeNew;
            rest = Math.max(0, rest - dispute.amount());
        }
        return new Remainder(rest, unsure);
    }

    boolean mayOverlapImport() {
        return imported.unsure();
    }

    private static List<String> disputesThatFit(Dispute report, Map<String, SortedSet<Dispute>> named) {
        if (named.size() <= 1) {
            return named.isEmpty() ? List.of(report.id()) : List.copyOf(named.keySet());
        }
        return named.entrySet().stream()
                .filter(dispute -> dispute.getValue().first().amount().equals(report.amount()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Payment.Dispute summarize(String id, SortedSet<Dispute> reports) {
        long withheld = 0;
        long disputed = 0;
        Funds previous = Funds.UNSTATED;
        for (Dispute report : reports) {
            long amount = report.amount().minorUnits();
            withheld = switch (report.funds()) {
                case UNSTATED -> withheld;
                // Without a return in between, a second withdrawal only restates the first.
                case WITHDRAWN -> previous == Funds.RETURNED ? withheld + amount : amount;
                case RETURNED -> Math.max(0, withheld - amount);
                case CLEARED -> 0;
            };
            previous = report.funds() == Funds.UNSTATED ? previous : report.funds();
            disputed = Math.max(disputed, amount);
        }
        return new Payment.Dispute(id, disputed, withheld, reports.last().state());
    }

    long chargedBack() {
        return disputes.stream().mapToLong(Payment.Dispute::chargedBack).reduce(imported.amount(), Math::addExact);
    }

    List<Payment.Dispute> list() {
        return List.copyOf(disputes);
    }

    boolean hasUnplacedReport() {
        return unplacedReport;
    }
}
