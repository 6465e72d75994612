package dev.semel.core;

import dev.semel.core.Fact.Caveat;
import dev.semel.core.Fact.CaveatKind;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Weighs each {@link Caveat} against the payment's other facts. What they settle becomes plain facts. Where they settle
 * nothing, the lesser amount is booked and a doubt says so.
 */
final class Caveats {
    /** A fact that is dated by its receipt is compared with the provider's clock. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    /** A warning and a chargeback. */
    private static final int STEPS_IN_A_ROUND = 2;

    private record DatedRefund(Instant at, String id) {
        static final Comparator<DatedRefund> ORDER =
                Comparator.comparing(DatedRefund::at).thenComparing(DatedRefund::id);
    }

    private final Collection<Fact> known;
    private final List<Caveat> caveats = new ArrayList<>();
    private final Map<String, List<Fact.Monetary>> reportsById = new HashMap<>();
    /** The amounts of the refunds that are taken to be a dispute's payment, by refund ID. */
    private final Map<String, Long> disputePayments = new HashMap<>();

    Caveats(Collection<Fact> known) {
        this.known = known;
        for (Fact fact : known) {
            if (fact instanceof Caveat caveat) {
                caveats.add(caveat);
            }
        }
        if (!caveats.isEmpty()) {
            known.forEach(this::index);
            matchDisputePayments();
        }
    }

    private void index(Fact fact) {
        if (fact instanceof Fact.Capture capture) {
            reportsOn(capture.id()).add(capture);
        } else if (fact instanceof Fact.Refund refund) {
            reportsOn(refund.id()).add(refund);
        } else if (fact instanceof Fact.Dispute dispute) {
            reportsOn(dispute.id()).add(dispute);
        }
    }

    /** The facts to derive the payment from. No caveat is among them. */
    Collection<Fact> facts() {
        if (caveats.isEmpty()) {
            return known;
        }
        List<Fact> facts = new ArrayList<>(known);
        facts.removeIf(fact ->
                fact instanceof Caveat || (fact instanceof Fact.Refund r && disputePayments.containsKey(r.id())));
        idsOf(CaveatKind.RECAPTURE).forEach(id -> secondCapture(id).ifPresent(facts::add));
        warningAfterAWin().ifPresent(from -> facts.replaceAll(fact -> inSecondRound(fact, from)));
        return facts;
    }

    /** A warning counts as before its chargeback. One that follows a chargeback's reversal begins another dispute. */
    private Optional<Instant> warningAfterAWin() {
        Instant wonAt = known.stream()
                .filter(fact -> fact instanceof Fact.Dispute report && report.state() == DisputeState.WON)
                .map(Fact::at)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        return timesOf(CaveatKind.CHARGEBACK_WARNING).filter(wonAt::isBefore).min(Comparator.naturalOrder());
    }

    private static Fact inSecondRound(Fact fact, Instant from) {
        return fact instanceof Fact.Dispute report && !report.at().isBefore(from)
                ? new Fact.Dispute(
                        report.id(),
                        report.amount(),
                        report.state(),
                        report.funds(),
                        report.step() + STEPS_IN_A_ROUND,
                        report.idMayBePayments(),
                        report.at())
                : fact;
    }

    /** A failure undoes everything under its ID, so a capture made after the failure needs another ID. */
    private Optional<Fact> secondCapture(String id) {
        Optional<Instant> failedAt = captures(id, Outcome.UNDONE).map(Fact::at).max(Comparator.naturalOrder());
        return captures(id, Outcome.SUCCEEDED)
                .max(Comparator.comparing(Fact.Capture::at)
                        .thenComparingLong(capture -> capture.amount().minorUnits()))
                .filter(last -> failedAt.isPresent() && !last.at().isBefore(failedAt.get()))
                .map(last -> new Fact.Capture(id + ":again", last.amount(), Outcome.SUCCEEDED, last.at()));
    }

    /** Gives each such dispute the first refund of its amount that follows it. */
    private void matchDisputePayments() {
        Map<Money, NavigableSet<DatedRefund>> refunds = new HashMap<>();
        for (Fact fact : known) {
            if (fact instanceof Fact.Refund refund && refund.outcome() == Outcome.SUCCEEDED) {
                refunds.computeIfAbsent(refund.amount(), amount -> new TreeSet<>(DatedRefund.ORDER))
                        .add(new DatedRefund(refund.at(), refund.id()));
            }
        }
        for (String id : idsOf(CaveatKind.DISPUTE_PAID_AS_REFUND)) {
            disputes(id, Funds.WITHDRAWN)
                    .min(Comparator.comparing(Fact.Dispute::at)
                            .thenComparingLong(dispute -> dispute.amount().minorUnits()))
                    .ifPresent(dispute -> {
                        NavigableSet<DatedRefund> equal = refunds.get(dispute.amount());
                        DatedRefund first = equal == null
                                ? null
                                : equal.tailSet(new DatedRefund(dispute.at().minus(CLOCK_SKEW), ""), true)
                                        .pollFirst();
                        if (first != null) {
                            disputePayments.put(first.id(), dispute.amount().minorUnits());
                        }
                    });
        }
    }

    /** {@code totals} are those derived from {@link #facts}. */
    List<String> doubts(Totals totals, boolean incompleteHistory) {
        List<String> doubts = new ArrayList<>();
        if (totals.captured() > 0 && failedAfterCapture()) {
            doubts.add("a failure was reported after the capture, and the capture stays booked");
        }
        if (caveats.isEmpty()) {
            return doubts;
        }
        long remaining = totals.captured() - totals.refunded() - totals.chargedBack();
        if (!incompleteHistory) {
            doubts.addAll(doubtsOnMissingEvents(totals));
        }
        if (disputePayments.values().stream().anyMatch(amount -> amount <= remaining)) {
            doubts.add("a refund may be the payment of an accepted dispute of the same amount, and is not booked");
        }
        if (any(
                CaveatKind.REFUND_REPEATED,
                id -> refunds(id, Outcome.SUCCEEDED)
                        .anyMatch(refund -> refund.amount().minorUnits() <= remaining))) {
            doubts.add("a refund without an ID was reported again; it is booked once, and may be two refunds");
        }
        if (hasUnbooked(CaveatKind.SEPARATE_CHARGEBACK, remaining)
                || hasUnbooked(CaveatKind.CHARGEBACK_WARNING, remaining)) {
            doubts.add("several chargebacks of one amount are booked as one, and may be separate disputes");
        }
        if (totals.captured() == 0 && !idsOf(CaveatKind.PERHAPS_CAPTURED).isEmpty() && !captureIsSettled()) {
            doubts.add(
                    "its payment method may have been captured automatically, so name the method in the source's capture-by-method and replay");
        }
        if (any(
                CaveatKind.RATE_UNSTATED,
                id -> reports(id, Fact.Dispute.class).noneMatch(report -> report.state() == DisputeState.WON))) {
            doubts.add(
                    "part of a dispute moved in another currency with no exchange rate, and is booked at the rate of its first withdrawal");
        }
        return doubts;
    }

    private List<String> doubtsOnMissingEvents(Totals totals) {
        List<String> doubts = new ArrayList<>();
        if ((totals.refunded() > 0 || totals.captured() == 0) && any(CaveatKind.REFUND_REVERSAL, this::isUnmatched)) {
            doubts.add("a refund's failure or reversal matches no refund by ID and amount");
        }
        if (totals.chargedBack() > 0
                && any(
                        CaveatKind.CHARGEBACK_REVERSAL,
                        id -> disputes(id, Funds.WITHDRAWN).findAny().isEmpty())) {
            doubts.add("a chargeback's reversal matches no chargeback, and is not booked");
        }
        if (totals.chargedBack() == 0 && !idsOf(CaveatKind.DISPUTE_LOST).isEmpty() && !wasCleared()) {
            doubts.add("a dispute was lost, and no event has said that its money was taken");
        }
        return doubts;
    }

    private boolean isUnmatched(String refund) {
        Set<Money> paid =
                refunds(refund, Outcome.SUCCEEDED).map(Fact.Refund::amount).collect(Collectors.toSet());
        return refunds(refund, Outcome.UNDONE).anyMatch(reversal -> !paid.contains(reversal.amount()));
    }

    private boolean wasCleared() {
        Instant lostAt =
                timesOf(CaveatKind.DISPUTE_LOST).max(Comparator.naturalOrder()).orElseThrow();
        return known.stream()
                .anyMatch(fact -> fact instanceof Fact.Dispute report
                        && report.funds() == Funds.CLEARED
                        && report.at().isAfter(lostAt));
    }

    /** Whether a dispute has two or more such withdrawals beyond those that were reversed, and room for both. */
    private boolean hasUnbooked(CaveatKind withdrawal, long remaining) {
        Map<String, Set<Instant>> made = new HashMap<>();
        for (Caveat caveat : caveats) {
            if (caveat.kind() == withdrawal) {
                made.computeIfAbsent(caveat.id(), id -> new HashSet<>()).add(caveat.at());
            }
        }
        long returns = known.stream()
                .filter(fact -> fact instanceof Fact.Dispute report && report.funds() == Funds.RETURNED)
                .distinct()
                .count();
        return made.entrySet().stream().anyMatch(dispute -> {
            // One reversal can be reported both as a return and as a cleared dispute.
            long reversed = Math.max(
                    returns,
                    disputes(dispute.getKey(), Funds.CLEARED).distinct().count());
            return dispute.getValue().size() - reversed > 1
                    && disputes(dispute.getKey(), Funds.WITHDRAWN)
                            .anyMatch(report -> report.amount().minorUnits() <= remaining);
        });
    }

    /** Whether another event shows what became of the authorisation. */
    private boolean captureIsSettled() {
        return known.stream()
                .anyMatch(fact -> (fact instanceof Fact.Capture capture && capture.outcome() == Outcome.UNDONE)
                        || (fact instanceof Fact.Progress progress
                                && (progress.stage() == Stage.CANCELED || progress.stage() == Stage.AWAITS_CAPTURE)));
    }

    /** A declined attempt comes before the capture. A failure well after it may have taken the money back. */
    private boolean failedAfterCapture() {
        Instant releasedAt = Instant.MIN;
        for (Fact fact : known) {
            if (fact instanceof Fact.Progress progress && progress.stage() == Stage.RELEASED) {
                releasedAt = Instants.max(releasedAt, progress.at().minus(CLOCK_SKEW));
            }
        }
        if (caveats.isEmpty() && releasedAt.equals(Instant.MIN)) {
            return false;
        }
        Instant settledAt = known.stream()
                .filter(fact -> fact instanceof Fact.CapturedTotal || fact instanceof Fact.Bounced)
                .map(Fact::at)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        return releasedAt.isAfter(settledAt) || timesOf(CaveatKind.FAILURE).anyMatch(at -> at.isAfter(settledAt));
    }

    private boolean any(CaveatKind kind, Predicate<String> holdsForId) {
        return idsOf(kind).stream().anyMatch(holdsForId);
    }

    private Set<String> idsOf(CaveatKind kind) {
        return caveats.stream()
                .filter(caveat -> caveat.kind() == kind)
                .map(Caveat::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Stream<Instant> timesOf(CaveatKind kind) {
        return caveats.stream().filter(caveat -> caveat.kind() == kind).map(Caveat::at);
    }

    private Stream<Fact.Capture> captures(String id, Outcome outcome) {
        return reports(id, Fact.Capture.class).filter(capture -> capture.outcome() == outcome);
    }

    private Stream<Fact.Refund> refunds(String id, Outcome outcome) {
        return reports(id, Fact.Refund.class).filter(refund -> refund.outcome() == outcome);
    }

    private Stream<Fact.Dispute> disputes(String id, Funds funds) {
        return reports(id, Fact.Dispute.class).filter(report -> report.funds() == funds);
    }

    private <T> Stream<T> reports(String id, Class<T> kind) {
        return reportsOn(id).stream().filter(kind::isInstance).map(kind::cast);
    }

    private List<Fact.Monetary> reportsOn(String id) {
        return reportsById.computeIfAbsent(id, absent -> new ArrayList<>());
    }
}
