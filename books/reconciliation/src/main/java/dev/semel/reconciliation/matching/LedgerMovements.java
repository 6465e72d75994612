package dev.semel.reconciliation.matching;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Derivation;
import dev.semel.core.Fact;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.JournalEntry;
import dev.semel.core.Movement;
import dev.semel.core.Payment;
import dev.semel.core.PaymentReversals;
import dev.semel.core.RefundState;
import dev.semel.ledger.query.PaymentSnapshot;
import dev.semel.reconciliation.matching.LedgerMovement.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a payment's totals apart into single movements, as far as its facts allow. */
final class LedgerMovements {
    private final PaymentSnapshot snapshot;
    private final List<Fact.Monetary> facts;
    private final List<JournalEntry> journal;
    private final List<LedgerMovement> entries = new ArrayList<>();

    private LedgerMovements(PaymentSnapshot snapshot) {
        this.snapshot = snapshot;
        this.journal = Derivation.of(snapshot.providerId(), snapshot.facts()).entries();
        this.facts = new PaymentReversals(snapshot.providerId(), snapshot.facts())
                .facts().stream()
                        .filter(Fact.Monetary.class::isInstance)
                        .map(Fact.Monetary.class::cast)
                        .filter(fact -> fact.amount()
                                .currency()
                                .equals(snapshot.payment().totals().currency()))
                        .toList();
    }

    static List<LedgerMovement> of(PaymentSnapshot snapshot) {
        if (snapshot.facts().stream().noneMatch(Fact.Correction.class::isInstance)) {
            return asReported(snapshot);
        }
        List<Fact> events = snapshot.facts().stream()
                .filter(fact -> !(fact instanceof Fact.Correction))
                .toList();
        List<LedgerMovement> entries = asReported(snapshot.with(events));
        Derivation.of(snapshot.providerId(), snapshot.facts())
                .corrections()
                .forEach(correction -> correct(entries, correction));
        return entries;
    }

    private static void correct(List<LedgerMovement> entries, Fact.Correction correction) {
        long amount = correction.amount().minorUnits();
        List<LedgerMovement> own = entries.stream()
                .filter(entry -> entry.movement() == correction.movement()
                        && entry.id().equals(correction.id())
                        && (entry.reversal() || !correction.reversal()))
                .toList();
        List<LedgerMovement> fitting = own.stream()
                .filter(entry -> entry.amount() == correction.replaces())
                .toList();
        if (!correction.id().isEmpty() && !correction.reversal()) {
            // What went back of the movement changes with it.
            fitting.forEach(entry -> entries.set(entries.indexOf(entry), entry.withAmount(amount)));
        } else if (correction.replaces() == 0) {
            entries.add(LedgerMovement.booked(correction.movement(), "", amount, correction.at()));
        } else {
            // A late event may have split the corrected rise of a total in two.
            (fitting.isEmpty() ? own : fitting)
                    .stream()
                            .max(Comparator.comparingLong(LedgerMovement::amount))
                            .ifPresent(entry -> entries.set(
                                    entries.indexOf(entry),
                                    entry.withAmount(Math.max(0, entry.amount() + amount - correction.replaces()))));
        }
    }

    /** By the provider's events, and the lines that were accepted as lacking. */
    private static List<LedgerMovement> asReported(PaymentSnapshot snapshot) {
        LedgerMovements parts = new LedgerMovements(snapshot);
        parts.addCaptures();
        snapshot.payment().refunds().forEach(parts::addRefund);
        snapshot.payment().disputes().forEach(parts::addDispute);
        parts.addUnnamed(Movement.CAPTURE, Fact.CapturedTotal.class);
        parts.addUnnamed(Movement.REFUND, Fact.RefundedTotal.class);
        parts.addUnnamed(Movement.CHARGEBACK, Fact.Dispute.class);
        return parts.entries;
    }

    private void addCaptures() {
        all(Fact.Capture.class)
                .filter(capture -> capture.outcome() == Outcome.SUCCEEDED || capture.outcome() == Outcome.UNDONE)
                .collect(Collectors.groupingBy(Fact.Capture::id, TreeMap::new, Collectors.toList()))
                .forEach((id, reports) -> {
                    if (reports.stream().anyMatch(report -> report.outcome() == Outcome.UNDONE)) {
                        addUndone(Movement.CAPTURE, id, highest(reports));
                    } else {
                        entries.add(LedgerMovement.booked(
                                Movement.CAPTURE, id, highest(reports), earliest(reports.stream())));
                    }
                });
    }

    private void addRefund(Payment.Refund refund) {
        String id = requireNonNullElse(refund.providerId(), "");
        if (refund.state() == RefundState.FAILED) {
            addUndone(Movement.REFUND, id, refund.amount());
            return;
        }
        boolean booked = refund.state() == RefundState.SUCCEEDED;
        Instant madeAt = all(Fact.Refund.class)
                .filter(report -> report.id().equals(id) || report.id().equals(refund.operation()))
                .map(Fact.Refund::createdAt)
                .min(Comparator.naturalOrder())
                .orElse(null);
        entries.add(new LedgerMovement(
                Movement.REFUND,
                false,
                id,
                refund.operation(),
                refund.amount(),
                booked ? Standing.BOOKED : Standing.PENDING,
                booked ? madeAt : null));
    }

    /** What failed is in a report twice, out and back, or not at all. */
    private void addUndone(Movement movement, String id, long amount) {
        entries.add(new LedgerMovement(movement, false, id, null, amount, Standing.UNDONE, null));
        entries.add(new LedgerMovement(movement, true, id, null, amount, Standing.UNDONE, null));
    }

    private void addDispute(Payment.Dispute dispute) {
        boolean alone = snapshot.payment().disputes().size() == 1;
        List<Fact.DisputeMovement> listed = all(Fact.DisputeMovement.class)
                .filter(part -> part.dispute().equals(dispute.providerId())
                        || (alone && part.dispute().equals(snapshot.providerId())))
                .toList();
        if (!listed.isEmpty()) {
            addListed(dispute, listed);
            return;
        }
        List<Fact.Dispute> reports = all(Fact.Dispute.class)
                .filter(report -> report.id().equals(dispute.providerId())
                        || (report.idMayBePayments()
                                && report.id().equals(snapshot.providerId())
                                && (alone || report.amount().minorUnits() == dispute.amount())))
                .toList();
        List<Fact.Dispute> returns = reports.stream()
                .filter(report -> report.funds() == Fact.Funds.RETURNED || report.funds() == Fact.Funds.CLEARED)
                .toList();
        Collection<List<Fact.Dispute>> withdrawals = reports.stream()
                .filter(report -> report.funds() == Fact.Funds.WITHDRAWN)
                .collect(Collectors.groupingBy(Fact.Dispute::step, TreeMap::new, Collectors.toList()))
                .values();
        long withdrawn = 0;
        for (List<Fact.Dispute> withdrawal : withdrawals) {
            entries.add(LedgerMovement.booked(
                    Movement.CHARGEBACK, dispute.providerId(), highest(withdrawal), earliest(withdrawal.stream())));
            withdrawn += highest(withdrawal);
        }
        // Money that came back must have left, even if no event said so.
        if (!returns.isEmpty() && withdrawn <= dispute.chargedBack()) {
            entries.add(LedgerMovement.booked(Movement.CHARGEBACK, dispute.providerId(), dispute.amount(), null));
            withdrawn += dispute.amount();
        }
        Instant due = withdrawals.isEmpty() ? null : earliest(returns.stream());
        for (long back = withdrawn - dispute.chargedBack(); back > 0; back -= dispute.amount()) {
            entries.add(LedgerMovement.reversal(
                    Movement.CHARGEBACK, dispute.providerId(), Math.min(back, dispute.amount()), due));
            due = null;
        }
    }

    /** The provider lists each movement of this dispute, as its report does. */
    private void addListed(Payment.Dispute dispute, List<Fact.DisputeMovement> listed) {
        String id = dispute.providerId();
        long unlisted = dispute.chargedBack();
        for (List<Fact.DisputeMovement> reports : listed.stream()
                .collect(Collectors.groupingBy(part -> part.id() + part.returned(), TreeMap::new, Collectors.toList()))
                .values()) {
            boolean returned = reports.get(0).returned();
            long amount = highest(reports);
            entries.add(new LedgerMovement(
                    Movement.CHARGEBACK, returned, id, null, amount, Standing.BOOKED, earliest(reports.stream())));
            unlisted += returned ? amount : -amount;
        }
        if (unlisted != 0) {
            // A status told of it before the list did.
            entries.add(new LedgerMovement(
                    Movement.CHARGEBACK, unlisted < 0, id, null, Math.abs(unlisted), Standing.BOOKED, null));
        }
    }

    /** What only totals speak of. Each rise of a running total is one movement. */
    private void addUnnamed(Movement movement, Class<? extends Fact.Monetary> runningTotal) {
        long total = snapshot.payment().totals().of(movement);
        long known = entries.stream()
                .filter(entry -> entry.movement() == movement && entry.standing() == Standing.BOOKED)
                .mapToLong(entry -> entry.reversal() ? -entry.amount() : entry.amount())
                .sum();
        boolean anyNamed = entries.stream().anyMatch(entry -> entry.movement() == movement);
        long opening = Math.min(
                total - known,
                highest(all(Fact.Opening.class)
                        .filter(fact -> fact.movement() == movement)
                        .toList()));
        if (opening > 0) {
            entries.add(new LedgerMovement(movement, false, "", null, opening, Standing.OPENING, null));
            known += opening;
        }
        NavigableMap<Long, Instant> reachedAt = highs(movement);
        SortedSet<Long> steps = new TreeSet<>(List.of(total));
        if (!anyNamed) {
            // Only the facts tell two rises of one moment apart, and only the journal leaves out a released hold.
            // Where the provider itself states the total, an indirect one that is lower is no rise of it.
            boolean isStated = all(runningTotal)
                    .anyMatch(fact -> !isIndirect(fact) && fact.amount().minorUnits() >= total);
            all(runningTotal)
                    .filter(fact -> !isStated || !isIndirect(fact))
                    .forEach(fact -> steps.add(Math.min(total, fact.amount().minorUnits())));
            steps.addAll(reachedAt.headMap(total).keySet());
        }
        for (long step : steps.tailSet(known + 1)) {
            Map.Entry<Long, Instant> reached = reachedAt.ceilingEntry(step);
            entries.add(LedgerMovement.booked(movement, "", step - known, reached == null ? null : reached.getValue()));
            known = step;
        }
    }

    private static boolean isIndirect(Fact fact) {
        return fact instanceof Fact.CapturedTotal total && total.basis() == Fact.Basis.INDIRECT;
    }

    /** When the journal's total of one movement reached each new high. */
    private NavigableMap<Long, Instant> highs(Movement movement) {
        NavigableMap<Long, Instant> highs = new TreeMap<>();
        long sum = 0;
        for (JournalEntry dated : journal) {
            if (dated.movement() == movement) {
                sum += dated.signedAmount();
                if (highs.ceilingKey(sum) == null) {
                    highs.put(sum, dated.occurredAt());
                }
            }
        }
        return highs;
    }

    private <T extends Fact> Stream<T> all(Class<T> kind) {
        return facts.stream().filter(kind::isInstance).map(kind::cast);
    }

    private static long highest(List<? extends Fact.Monetary> reports) {
        return reports.stream()
                .mapToLong(report -> report.amount().minorUnits())
                .max()
                .orElse(0);
    }

    private static @Nullable Instant earliest(Stream<? extends Fact> reports) {
        return reports.map(Fact::at).min(Comparator.naturalOrder()).orElse(null);
    }
}
