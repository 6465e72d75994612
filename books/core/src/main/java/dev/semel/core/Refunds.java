package dev.semel.core;

import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.RefundedTotal;
import dev.semel.core.Fact.Released;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** How much was refunded: the named refunds added up, or the highest running total that still stands. */
final class Refunds {
    /** The times on two reports of one change can differ by a few seconds. */
    private static final Duration SAME_MOMENT = Duration.ofSeconds(5);

    /** All reports on one refund. {@code settledAt} is the first time that it showed its outcome. */
    private record Named(String id, long amount, Outcome outcome, Instant createdAt, Instant settledAt) {
        Named merge(Named other) {
            int stronger = outcome.compareTo(other.outcome);
            Instant settled = stronger == 0 ? min(settledAt, other.settledAt) : (stronger > 0 ? this : other).settledAt;
            return new Named(
                    id,
                    Math.max(amount, other.amount),
                    stronger > 0 ? outcome : other.outcome,
                    min(createdAt, other.createdAt),
                    settled);
        }

        RefundState state() {
            return switch (outcome) {
                case UNKNOWN -> RefundState.UNKNOWN;
                case PENDING -> RefundState.PENDING;
                case SUCCEEDED -> RefundState.SUCCEEDED;
                case REJECTED, UNDONE -> RefundState.FAILED;
            };
        }
    }

    private final List<Named> named;
    private final Map<String, String> operationById = new HashMap<>();
    private final long total;
    private final boolean mayOverlapImport;

    Refunds(Facts facts, long captured) {
        named = withoutRelease(
                byId(withoutStandIns(facts.all(Fact.Refund.class))), facts.all(Released.class), captured);
        // A request that was turned down was never part of a running total.
        List<Named> accepted = named.stream()
                .filter(refund -> refund.outcome() != Outcome.REJECTED)
                .collect(Collectors.toCollection(ArrayList::new));
        List<RefundedTotal> totals = facts.all(RefundedTotal.class);
        List<Fact.Opening> openings = facts.openings(Movement.REFUND);
        Remainder imported =
                openings.isEmpty() ? Remainder.NONE : Remainder.of(openings, parts(accepted, facts), captured);
        mayOverlapImport = imported.unsure() && !lastWordIsATotal(accepted, totals);
        if (imported.amount() > 0) {
            // To the provider's running totals, the imported refunds are one more that was made long ago.
            accepted.add(new Named("", imported.amount(), Outcome.SUCCEEDED, Instant.EPOCH, Instant.EPOCH));
        }
        total = Math.max(succeeded(accepted), highestStandingTotal(accepted, totals));
    }

    private static List<Remainder.Part> parts(List<Named> refunds, Facts facts) {
        // A provider that does not date its refunds gives a failure's own time instead, which says nothing.
        Set<String> dated = facts.all(Fact.Refund.class).stream()
                .filter(report -> report.outcome() != Outcome.UNDONE
                        || report.createdAt().isBefore(report.at())
                        || report.operation() != null)
                .map(Fact.Refund::id)
                .collect(Collectors.toSet());
        return refunds.stream()
                .map(refund -> new Remainder.Part(
                        refund.amount(),
                        dated.contains(refund.id()) ? refund.createdAt() : null,
                        refund.outcome() == Outcome.UNDONE ? refund.settledAt() : null))
                .toList();
    }

    /** A running total that takes in every named refund settles what a file leaves open. */
    private static boolean lastWordIsATotal(List<Named> refunds, List<RefundedTotal> totals) {
        Instant last = totals.stream()
                .map(RefundedTotal::at)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        return refunds.stream().noneMatch(refund -> refund.createdAt().isAfter(last));
    }

    boolean mayOverlapImport() {
        return mayOverlapImport;
    }

    long total() {
        return total;
    }

    List<Payment.Refund> list() {
        return named.stream()
                .map(refund -> {
                    String operation = operationById.get(refund.id());
                    return new Payment.Refund(
                            refund.id().equals(operation) ? null : refund.id(),
                            operation,
                            refund.amount(),
                            refund.state());
                })
                .toList();
    }

    /** Once the provider has named an API call's refund, the call's own word on it no longer counts. */
    private List<Fact.Refund> withoutStandIns(List<Fact.Refund> reports) {
        Map<String, String> idByOperation = new TreeMap<>();
        for (Fact.Refund report : reports) {
            if (report.operation() != null && report.isNamedByProvider()) {
                idByOperation.merge(report.operation(), report.id(), BinaryOperator.minBy(Comparator.naturalOrder()));
            }
        }
        idByOperation.forEach((operation, id) -> operationById.putIfAbsent(id, operation));
        List<Fact.Refund> standing = new ArrayList<>();
        for (Fact.Refund report : reports) {
            if (report.isNamedByProvider()) {
                standing.add(report);
            } else if (!idByOperation.containsKey(report.id())) {
                standing.add(report);
                operationById.put(report.id(), report.id());
            }
        }
        return standing;
    }

    private static List<Named> byId(List<Fact.Refund> reports) {
        Map<String, Named> byId = new HashMap<>();
        for (Fact.Refund refund : reports) {
            Instant createdAt = min(refund.createdAt(), refund.at());
            Named report =
                    new Named(refund.id(), refund.amount().minorUnits(), refund.outcome(), createdAt, refund.at());
            byId.merge(refund.id(), report, Named::merge);
        }
        List<Named> refunds = new ArrayList<>(byId.values());
        refunds.sort(Comparator.comparing(Named::createdAt).thenComparing(Named::id));
        return refunds;
    }

    /** Leaves out the one "refund" that only let go of money never captured. */
    private static List<Named> withoutRelease(List<Named> refunds, List<Released> releases, long captured) {
        Map<Long, Instant> releasedAt = new HashMap<>();
        releases.forEach(release -> releasedAt.merge(release.amount().minorUnits(), release.at(), Refunds::min));
        boolean exceedCaptures = succeeded(refunds) > captured;
        for (int i = 0; i < refunds.size(); i++) {
            Named refund = refunds.get(i);
            Instant at = releasedAt.get(refund.amount());
            if (at != null && (exceedCaptures || !refund.createdAt().isAfter(at.plus(SAME_MOMENT)))) {
                refunds.remove(i);
                break;
            }
        }
        return refunds;
    }

    private static long succeeded(List<Named> refunds) {
        long sum = 0;
        for (Named refund : refunds) {
            sum = Math.addExact(sum, refund.outcome() == Outcome.SUCCEEDED ? refund.amount() : 0);
        }
        return sum;
    }

    /** A total counts less the refunds inside it that are still pending or have failed since. */
    private static long highestStandingTotal(List<Named> refunds, List<RefundedTotal> totals) {
        if (totals.isEmpty()) {
            return 0;
        }
        RunningSum created = new RunningSum(refunds, refund -> true, Named::createdAt);
        RunningSum unpaid = new RunningSum(refunds, refund -> refund.outcome() != Outcome.SUCCEEDED, Named::createdAt);
        RunningSum failed = new RunningSum(refunds, refund -> refund.state() == RefundState.FAILED, Named::settledAt);
        long highest = 0;
        for (RefundedTotal total : totals) {
            long stated = total.amount().minorUnits();
            long namedSoFar = created.through(total.at());
            boolean announcesUnnamedRefund = total.announcesRefund()
                    && namedSoFar == created.before(total.at().minus(SAME_MOMENT));
            // Providers do not promise that a total falls when a refund fails. One that is exactly the named
            // refunds, failed ones included, did not.
            // Nor need one that merely repeats an earlier total.
            boolean stillHoldsFailures = !total.announcesRefund() || (stated == namedSoFar && !announcesUnnamedRefund);
            long droppedOut = stillHoldsFailures ? 0 : failed.before(total.at());
            highest = Math.max(highest, stated - (unpaid.through(total.at()) - droppedOut));
        }
        return highest;
    }

    private static Instant min(Instant first, Instant second) {
        return first.isBefore(second) ? first : second;
    }

    /** Sums of refunds up to any time, so that many totals need no pass over the refunds each. */
    private static final class RunningSum {
        private final NavigableMap<Instant, Long> sums = new TreeMap<>();

        RunningSum(List<Named> refunds, Predicate<Named> counts, Function<Named, Instant> time) {
            refunds.stream().filter(counts).forEach(r -> sums.merge(time.apply(r), r.amount(), Math::addExact));
            long sum = 0;
            for (Map.Entry<Instant, Long> entry : sums.entrySet()) {
                sum = Math.addExact(sum, entry.getValue());
                entry.setValue(sum);
            }
        }

        long through(Instant time) {
            return before(time.plusNanos(1));
        }

        long before(Instant time) {
            Map.Entry<Instant, Long> entry = sums.lowerEntry(time);
            return entry == null ? 0 : entry.getValue();
        }
    }
}
