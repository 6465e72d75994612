package dev.semel.core;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Fact.Dispute;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one loss of a dispute and the reversal or refund that pays it, for a provider whose events do not name each other.
 * The event that moves the money gives amount and date. A lost dispute is booked by itself only where there is none.
 */
public final class PaymentReversals {
    /** The money can be taken a moment before the dispute is recorded. */
    private static final Duration LEAD = Duration.ofHours(1);

    private record Transfer(String id, Money amount, Instant at) {
        static final Comparator<Transfer> ORDER = Comparator.comparing(Transfer::at)
                .thenComparing(Transfer::id)
                .thenComparingLong(transfer -> transfer.amount().minorUnits());
    }

    /** One dispute, with the reversals that are taken to be its money. */
    private static final class DisputeCase {
        final String id;
        final List<Transfer> reversals = new ArrayList<>();
        Instant begunAt = Instant.MAX;
        Instant lostAt = Instant.MIN;
        Instant wonAt = Instant.MIN;

        @Nullable
        Money loss;

        /** Whether its own reports of a loss book nothing. */
        boolean isSilenced;

        DisputeCase(String id) {
            this.id = id;
        }

        void note(Dispute report) {
            if (report.funds() == Funds.CLEARED) {
                wonAt = Instants.max(wonAt, report.at());
            } else if (report.funds() == Funds.WITHDRAWN) {
                lostAt = Instants.max(lostAt, report.at());
                loss = report.amount();
            }
        }

        boolean isWon() {
            return !wonAt.equals(Instant.MIN) && !wonAt.isBefore(lostAt);
        }

        boolean isUnpaid() {
            return loss != null && !isSilenced;
        }

        boolean hadBegunBy(Transfer transfer) {
            return !transfer.at().plus(LEAD).isBefore(begunAt);
        }
    }

    private final @Nullable String paymentId;
    private final Collection<Fact> known;
    private final Map<String, DisputeCase> disputes = new TreeMap<>();
    private final Set<String> reversalIds = new HashSet<>();
    private final List<Transfer> freeReversals = new ArrayList<>();
    private final List<Transfer> freeRefunds = new ArrayList<>();
    private final Set<String> doubts = new TreeSet<>();

    public PaymentReversals(@Nullable String paymentId, Collection<Fact> known) {
        this.paymentId = paymentId;
        this.known = known;
        for (Fact fact : known) {
            if (fact instanceof Fact.Caveat caveat && caveat.kind() == Fact.CaveatKind.PAYMENT_REVERSAL) {
                reversalIds.add(caveat.id());
            } else if (fact instanceof Fact.Caveat caveat && caveat.kind() == Fact.CaveatKind.DISPUTE_SETTLED_APART) {
                DisputeCase dispute = disputes.computeIfAbsent(caveat.id(), DisputeCase::new);
                dispute.begunAt = Instants.min(dispute.begunAt, caveat.at());
            }
        }
        if (!disputes.isEmpty()) {
            gather();
            match();
        }
    }

    private void gather() {
        List<Dispute> reports = all(Dispute.class)
                .sorted(Comparator.comparing(Dispute::at)
                        .thenComparing(report -> report.amount().toString()))
                .toList();
        reports.stream()
                .filter(report -> disputes.containsKey(report.id()))
                .forEach(report -> requireNonNull(disputes.get(report.id())).note(report));
        freeReversals.addAll(firstOfEach(reports.stream()
                .filter(report -> reversalIds.contains(report.id()) && report.funds() == Funds.WITHDRAWN)
                .map(report -> new Transfer(report.id(), report.amount(), report.at()))));
        Set<String> failed = all(Fact.Refund.class)
                .filter(refund -> refund.outcome() == Outcome.UNDONE)
                .map(Fact.Refund::id)
                .collect(Collectors.toSet());
        freeRefunds.addAll(firstOfEach(all(Fact.Refund.class)
                .filter(refund -> refund.outcome() != Outcome.REJECTED && !failed.contains(refund.id()))
                .map(refund -> new Transfer(refund.id(), refund.amount(), refund.createdAt()))));
    }

    /** The surest pairs are made first. */
    private void match() {
        long captured = captured();
        long room = captured - sum(freeRefunds);
        List<DisputeCase> all = disputes.values().stream()
                .sorted(Comparator.comparing(dispute -> dispute.begunAt))
                .toList();
        List<DisputeCase> standing =
                all.stream().filter(dispute -> !dispute.isWon()).toList();
        all.stream()
                .filter(DisputeCase::isWon)
                .forEach(won -> claim(
                        won,
                        Integer.MAX_VALUE,
                        transfer -> won.hadBegunBy(transfer) && !transfer.at().isAfter(won.wonAt)));
        if (all.stream().anyMatch(won -> !won.reversals.isEmpty())) {
            doubts.add(
                    "a dispute was won after its money was reversed, and is booked as returned though no event says so");
        }
        room -= sum(freeReversals);
        unpaid(standing)
                .forEach(lost -> claim(lost, 1, transfer -> transfer.amount().equals(lost.loss)));
        unpaid(all).forEach(this::claimRefunds);
        unpaid(standing).forEach(this::claimOtherAmounts);
        standing.stream().filter(open -> open.loss == null).forEach(open -> claim(open, 1, open::hadBegunBy));
        for (DisputeCase lost : unpaid(standing)) {
            long loss = requireNonNull(lost.loss).minorUnits();
            if (captured > 0 && loss > room) {
                lost.isSilenced = true;
                doubts.add("a dispute was lost for more than refunds and reversals have left, and is not booked");
            } else {
                room -= loss;
            }
        }
    }

    private void claim(DisputeCase dispute, int most, Predicate<Transfer> fits) {
        List<Transfer> found = freeReversals.stream().filter(fits).limit(most).toList();
        freeReversals.removeAll(found);
        dispute.reversals.addAll(found);
        dispute.isSilenced |= !found.isEmpty();
    }

    /** One refund of the amount lost, or all of them together, made once the dispute had begun. */
    private void claimRefunds(DisputeCase lost) {
        List<Transfer> since = freeRefunds.stream().filter(lost::hadBegunBy).toList();
        List<Transfer> paying = since.stream()
                .filter(refund -> refund.amount().equals(lost.loss))
                .findFirst()
                .map(List::of)
                .orElse(since);
        if (sum(paying) == requireNonNull(lost.loss).minorUnits()) {
            freeRefunds.removeAll(paying);
            lost.isSilenced = true;
        }
    }

    private void claimOtherAmounts(DisputeCase lost) {
        claim(
                lost,
                Integer.MAX_VALUE,
                transfer -> transfer.amount()
                        .currency()
                        .equals(requireNonNull(lost.loss).currency()));
        if (lost.isSilenced && sum(lost.reversals) != requireNonNull(lost.loss).minorUnits()) {
            doubts.add("a dispute was lost for another amount than was reversed, and only the reversal is booked");
        }
    }

    /** The facts, with each reversal under its dispute's ID. */
    public Collection<Fact> facts() {
        if (disputes.isEmpty() && reversalIds.isEmpty()) {
            return known;
        }
        List<Fact> facts = new ArrayList<>();
        Set<String> claimed = new HashSet<>();
        for (DisputeCase dispute : disputes.values()) {
            DisputeState state = dispute.loss == null ? DisputeState.OPEN : DisputeState.LOST;
            long taken = 0;
            for (Transfer reversal : dispute.reversals) {
                claimed.add(reversal.id());
                taken = Math.addExact(taken, reversal.amount().minorUnits());
                facts.add(new Dispute(
                        dispute.id,
                        reversal.amount().withMinorUnits(taken),
                        state,
                        Funds.WITHDRAWN,
                        0,
                        false,
                        reversal.at()));
            }
        }
        for (Fact fact : known) {
            if (!(fact instanceof Dispute report)) {
                facts.add(fact);
            } else if (report.idMayBePayments() && paymentId != null) {
                // An accepted line has the ID that the payment had then, which a merge may have changed.
                facts.add(new Dispute(
                        paymentId, report.amount(), report.state(), report.funds(), report.step(), true, report.at()));
            } else if (!claimed.contains(report.id())) {
                facts.add(withoutRepeatedLoss(report));
            }
        }
        return facts;
    }

    private Dispute withoutRepeatedLoss(Dispute report) {
        DisputeCase dispute = disputes.get(report.id());
        return dispute != null && dispute.isSilenced && report.funds() == Funds.WITHDRAWN
                ? new Dispute(
                        report.id(), report.amount(), report.state(), Funds.UNSTATED, report.step(), false, report.at())
                : report;
    }

    Collection<String> doubts() {
        return doubts;
    }

    private long captured() {
        return new Captures(new Facts(known.stream()
                        .filter(fact -> !(fact instanceof Fact.Caveat))
                        .toList()))
                .total();
    }

    private <T extends Fact> Stream<T> all(Class<T> kind) {
        return known.stream().filter(kind::isInstance).map(kind::cast);
    }

    private static List<DisputeCase> unpaid(List<DisputeCase> disputes) {
        return disputes.stream().filter(DisputeCase::isUnpaid).toList();
    }

    private static List<Transfer> firstOfEach(Stream<Transfer> reports) {
        Set<String> seen = new HashSet<>();
        return reports.sorted(Transfer.ORDER)
                .filter(transfer -> seen.add(transfer.id()))
                .toList();
    }

    private static long sum(List<Transfer> transfers) {
        return transfers.stream()
                .mapToLong(transfer -> transfer.amount().minorUnits())
                .reduce(0, Math::addExact);
    }
}
