package dev.semel.reconciliation.matching;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Fact;
import dev.semel.core.Movement;
import dev.semel.core.Payment;
import dev.semel.ledger.query.PaymentSnapshot;
import dev.semel.providers.report.Line;
import dev.semel.providers.report.LineKind;
import dev.semel.reconciliation.matching.LedgerMovement.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One payment's lines, from all reports, against what the ledger holds on it. The surest pairs are made first, and what
 * is left on either side is a finding.
 */
public final class Comparison {
    private final PaymentLines group;
    private final @Nullable Payment payment;
    private final @Nullable Instant start;
    private final List<LineMatch> claims;
    private final List<LedgerMovement> entries;
    private final List<LedgerMovement> unclaimed;

    /** {@code start} is when the ledger began to receive the account's events, if it has older payments. */
    public Comparison(PaymentLines group, @Nullable Instant start) {
        PaymentSnapshot snapshot = group.payment();
        this.group = group;
        this.start = start;
        this.payment = snapshot == null ? null : snapshot.payment();
        this.claims = group.lines().stream()
                .sorted(StoredLine.FIRST_SEEN)
                .map(LineMatch::new)
                .toList();
        this.entries = snapshot == null ? List.of() : LedgerMovements.of(snapshot);
        this.unclaimed = new ArrayList<>(entries);

        undecided().forEach(this::setAside);
        undecided().forEach(claim -> pair(claim, entry -> claim.names(entry) && agree(claim, entry)));
        undecided().stream()
                .filter(claim -> !isNamedInLedger(claim))
                .forEach(claim -> pair(claim, entry -> claim.couldBe(entry) && agree(claim, entry)));
        pairSums(claim -> List.of(claim.stored.kind(), claim.stored.movementId()), LineMatch::names);
        pairSums(claim -> claim.stored.kind(), LineMatch::couldBe);
        undecided().forEach(this::cancelFailedCapture);
        undecided().stream().filter(this::isRepeat).forEach(claim -> claim.decide(DiscrepancyType.REPEATED, null));
        undecided().forEach(this::drawOnOpening);
        undecided()
                .forEach(claim -> take(claim, claim::names).ifPresent(entry -> claim.decide(difference(claim), entry)));
        undecided().forEach(this::explain);
        claims.stream().filter(claim -> claim.fault == null).forEach(this::checkStanding);
    }

    public List<LineMatch> claims() {
        return claims;
    }

    /** The ledger's movements that no line accounts for. */
    public List<LedgerMovement> unclaimed() {
        return unclaimed;
    }

    /** {@code overdue} says whether a movement at that time should be in a report by now. */
    public List<Discrepancy> findings(Predicate<Instant> overdue) {
        List<Discrepancy> findings = new ArrayList<>();
        for (LineMatch claim : claims) {
            if (claim.fault != null) {
                findings.add(new Discrepancy(claim.fault, group.payment(), claim.stored, claim.amount, claim.entry));
            } else if (group.bookedApart().contains(claim.stored.id())) {
                findings.add(new Discrepancy(
                        DiscrepancyType.BOOKED_APART, group.payment(), claim.stored, claim.amount, claim.entry));
            }
        }
        for (LedgerMovement entry : unclaimed) {
            Optional<LineMatch> twin = claims.stream()
                    .filter(claim -> claim.fault == null && claim.goesAs(entry) && claim.amount == entry.amount())
                    .findFirst();
            if (twin.isPresent()
                    && entry.standing() == Standing.BOOKED
                    && !entry.reversal()
                    && booked(entry.movement()) > ceiling(entry.movement())) {
                findings.add(new Discrepancy(
                        DiscrepancyType.BOOKED_TWICE, group.payment(), twin.get().stored, entry.amount(), entry));
            } else if (entry.due() != null && overdue.test(entry.due())) {
                findings.add(new Discrepancy(DiscrepancyType.NOT_REPORTED, group.payment(), null, 0, entry));
            }
        }
        return findings;
    }

    /** Lines that are no movement of their own. */
    private void setAside(LineMatch claim) {
        LineKind kind = claim.stored.kind();
        if (kind.movement().isEmpty()) {
            claim.decide(kind == LineKind.UNRECOGNISED ? DiscrepancyType.UNKNOWN_TYPE : null, null);
        } else if (kind == LineKind.RELEASE || isReleaseCalledRefund(claim)) {
            Optional<LineMatch> capture = ofKind(LineKind.CAPTURE)
                    .filter(other -> other.amount >= claim.amount
                            && other.stored
                                    .line()
                                    .amount()
                                    .currency()
                                    .equals(claim.stored.line().amount().currency()))
                    .findFirst();
            capture.ifPresent(whole -> {
                whole.amount -= claim.amount;
                whole.decided = whole.amount == 0;
            });
            claim.decided = capture.isPresent()
                    || (payment != null && payment.amount() - booked(Movement.CAPTURE) == claim.amount);
        } else if (claim.amount == 0 && entries.stream().noneMatch(claim::goesAs)) {
            claim.decide(null, null);
        }
    }

    /** Stripe's balance export has no word for a release, and credits the whole authorisation before it. */
    private boolean isReleaseCalledRefund(LineMatch claim) {
        return payment != null
                && claim.stored.kind() == LineKind.REFUND
                && !isNamedInLedger(claim)
                && booked(Movement.CAPTURE) > 0
                && payment.amount() - booked(Movement.CAPTURE) == claim.amount
                && ofKind(LineKind.CAPTURE).anyMatch(capture -> capture.amount == payment.amount());
    }

    private void pair(LineMatch claim, Predicate<LedgerMovement> fits) {
        take(claim, fits).ifPresent(entry -> claim.decide(null, entry));
    }

    /** Of the entries that fit, one that stands, and then the nearest in time. */
    private Optional<LedgerMovement> take(LineMatch claim, Predicate<LedgerMovement> fits) {
        Optional<LedgerMovement> best = unclaimed.stream()
                .filter(entry -> entry.standing() != Standing.OPENING)
                .filter(fits)
                .min(Comparator.comparing(LedgerMovement::standing)
                        .thenComparing(entry -> Duration.between(
                                        claim.stored.line().at(), requireNonNullElse(entry.due(), Instant.EPOCH))
                                .abs()));
        best.ifPresent(unclaimed::remove);
        return best;
    }

    /** One side may have in parts what the other has whole. */
    private void pairSums(Function<LineMatch, Object> together, BiPredicate<LineMatch, LedgerMovement> fits) {
        for (List<LineMatch> parts : undecided().stream()
                .filter(this::isInOwnCurrency)
                .collect(Collectors.groupingBy(together, LinkedHashMap::new, Collectors.toList()))
                .values()) {
            List<LedgerMovement> others = unclaimed.stream()
                    .filter(entry -> entry.standing() == Standing.BOOKED
                            && parts.stream()
                                    .allMatch(claim ->
                                            fits.test(claim, entry) && (claim.names(entry) || !isNamedInLedger(claim))))
                    .toList();
            if (!others.isEmpty()
                    && parts.stream().mapToLong(claim -> claim.amount).sum()
                            == others.stream().mapToLong(LedgerMovement::amount).sum()) {
                parts.forEach(claim -> claim.decide(null, others.get(0)));
                others.forEach(unclaimed::remove);
            }
        }
    }

    /** A bank debit is credited while it is pending and taken back if it fails, so the ledger never saw it captured. */
    private void cancelFailedCapture(LineMatch reversal) {
        if (payment != null && reversal.stored.kind() == LineKind.CAPTURE_REVERSAL) {
            ofKind(LineKind.CAPTURE)
                    .filter(capture -> !capture.decided && capture.amount == reversal.amount)
                    .findFirst()
                    .ifPresent(capture -> {
                        capture.decide(null, null);
                        reversal.decide(null, null);
                    });
        }
    }

    private boolean isRepeat(LineMatch claim) {
        Line line = claim.stored.line();
        List<LineMatch> alike = ofKind(line.kind())
                .filter(other -> other.stored.line().amount().equals(line.amount())
                        && other.stored.line().disputeStep() == line.disputeStep())
                .filter(other -> !other.equals(claim)
                        && (other.decided || StoredLine.FIRST_SEEN.compare(other.stored, claim.stored) < 0))
                .toList();
        if (alike.stream().anyMatch(other -> other.stored.isSameRowAs(claim.stored))) {
            return true;
        }
        String id = claim.stored.movementId();
        long sameId = alike.stream()
                .filter(other -> other.stored.movementId().equals(id))
                .count();
        // A dispute's money can leave again after it came back.
        long allowed = line.kind() == LineKind.CHARGEBACK
                ? ofKind(LineKind.CHARGEBACK_REVERSAL).count()
                : 0;
        if (sameId > allowed && (!id.isEmpty() || payment == null)) {
            return true;
        }
        Movement movement = line.kind().movement().orElseThrow();
        return !alike.isEmpty()
                && (movement == Movement.CAPTURE || id.isEmpty())
                && !line.kind().isReversal()
                && reported(movement) > ceiling(movement);
    }

    private void drawOnOpening(LineMatch claim) {
        unclaimed.stream()
                .filter(entry -> entry.standing() == Standing.OPENING
                        && claim.goesAs(entry)
                        && isInOwnCurrency(claim)
                        && claim.amount <= entry.amount())
                .findFirst()
                .ifPresent(opening -> {
                    unclaimed.set(
                            unclaimed.indexOf(opening),
                            new LedgerMovement(
                                    opening.movement(),
                                    false,
                                    "",
                                    null,
                                    opening.amount() - claim.amount,
                                    Standing.OPENING,
                                    null));
                    claim.decide(null, opening);
                });
    }

    private void explain(LineMatch claim) {
        if (start != null && claim.stored.line().at().isBefore(start)) {
            claim.decide(DiscrepancyType.BEFORE_START, null);
            return;
        }
        Optional<LedgerMovement> other = take(
                claim,
                entry -> entry.standing() == Standing.BOOKED && claim.couldBe(entry) && !areTwoMovements(claim, entry));
        claim.decide(
                other.isPresent() || !isInOwnCurrency(claim) ? difference(claim) : DiscrepancyType.NOT_BOOKED,
                other.orElse(null));
    }

    /** With two IDs and room for both amounts, they are more likely two than one. */
    private boolean areTwoMovements(LineMatch claim, LedgerMovement entry) {
        return claim.stored.kind() == LineKind.CAPTURE
                && isInOwnCurrency(claim)
                && !claim.stored.movementId().isEmpty()
                && !entry.id().isEmpty()
                && booked(Movement.CAPTURE) + claim.amount <= ceiling(Movement.CAPTURE);
    }

    private void checkStanding(LineMatch claim) {
        LedgerMovement entry = claim.entry;
        if (entry != null && entry.standing() == Standing.PENDING) {
            claim.fault = DiscrepancyType.PENDING_HERE;
        } else if (entry != null
                && entry.standing() == Standing.UNDONE
                && !entry.reversal()
                && unclaimed.contains(new LedgerMovement(
                        entry.movement(), true, entry.id(), null, entry.amount(), Standing.UNDONE, null))) {
            claim.fault = DiscrepancyType.FAILED_HERE;
        }
    }

    private DiscrepancyType difference(LineMatch claim) {
        return isInOwnCurrency(claim) ? DiscrepancyType.OTHER_AMOUNT : DiscrepancyType.OTHER_CURRENCY;
    }

    private boolean agree(LineMatch claim, LedgerMovement entry) {
        return claim.amount == entry.amount() && isInOwnCurrency(claim);
    }

    private boolean isInOwnCurrency(LineMatch claim) {
        return payment == null
                || payment.totals().currency() == null
                || claim.stored
                        .line()
                        .amount()
                        .currency()
                        .equals(payment.totals().currency());
    }

    private boolean isNamedInLedger(LineMatch claim) {
        return entries.stream().anyMatch(claim::names);
    }

    private long booked(Movement movement) {
        return payment == null ? 0 : payment.totals().of(movement);
    }

    private long reported(Movement movement) {
        return claims.stream()
                .filter(claim -> claim.stored.kind() != LineKind.RELEASE
                        && claim.stored.kind().movement().equals(Optional.of(movement)))
                .mapToLong(claim -> claim.stored.kind().isReversal() ? -claim.amount : claim.amount)
                .sum();
    }

    /** The most that these movements can rightly come to, where the ledger knows that. */
    private long ceiling(Movement movement) {
        PaymentSnapshot snapshot = group.payment();
        if (snapshot == null
                || snapshot.payment().incompleteHistory()
                || snapshot.facts().stream().noneMatch(Fact.Requested.class::isInstance)) {
            return Long.MAX_VALUE;
        }
        long most = movement == Movement.CAPTURE ? snapshot.payment().amount() : booked(Movement.CAPTURE);
        return most == 0 ? Long.MAX_VALUE : most;
    }

    private Stream<LineMatch> ofKind(LineKind kind) {
        return claims.stream().filter(claim -> claim.stored.kind() == kind);
    }

    private List<LineMatch> undecided() {
        return claims.stream().filter(claim -> !claim.decided).toList();
    }
}
