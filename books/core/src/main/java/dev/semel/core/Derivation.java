package dev.semel.core;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A payment and its dated journal, as a pure function of its set of facts. Their order and repetition do not matter. */
public final class Derivation {
    private final PaymentReversals reversals;
    private final Caveats caveats;
    private final Facts facts;
    private final Captures captures;
    private final Refunds refunds;
    private final Disputes disputes;
    private final Corrections corrections;
    private final Payment payment;

    /** Takes the provider's ID for the payment, because some reports name its dispute by that ID. */
    public static Derivation of(@Nullable String providerId, Collection<Fact> known) {
        return new Derivation(providerId, known);
    }

    private Derivation(@Nullable String providerId, Collection<Fact> known) {
        reversals = new PaymentReversals(providerId, known);
        caveats = new Caveats(reversals.facts());
        facts = new Facts(caveats.facts());
        captures = new Captures(facts);
        refunds = new Refunds(facts, captures.total());
        disputes = new Disputes(facts, providerId, captures.total());
        corrections = new Corrections(facts, captures, refunds, disputes);
        boolean imported = known.stream().anyMatch(Fact.Opening.class::isInstance);
        boolean incompleteHistory = imported || MissedBeginning.wasMissed(known);
        Map<ReferenceKind, String> references = facts.references();
        Totals totals = new Totals(
                references.get(ReferenceKind.SUB_ACCOUNT),
                facts.currency(),
                balance(Movement.CAPTURE).total(),
                balance(Movement.REFUND).total(),
                balance(Movement.CHARGEBACK).total());
        payment = new Payment(
                state(totals),
                facts.requested().orElse(totals.captured()),
                totals,
                refunds.list().stream().map(corrections::appliedTo).toList(),
                disputes.list().stream().map(corrections::appliedTo).toList(),
                references,
                doubts(totals, incompleteHistory),
                imported,
                incompleteHistory,
                facts.reached(Stage.WITHDRAWN));
    }

    public Payment payment() {
        return payment;
    }

    /** What the journal should hold: each movement of money on its own date. They add up to the payment's totals. */
    public List<JournalEntry> entries() {
        List<JournalEntry> entries = new ArrayList<>();
        for (Movement movement : Movement.values()) {
            addEntries(entries, movement, balance(movement));
        }
        return entries;
    }

    /** The operators' corrections that count. */
    public List<Fact.Correction> corrections() {
        return List.copyOf(corrections.standing());
    }

    /** The {@link Fact.Correction#whileTotalIs} of a correction that is made now. */
    public long totalToCorrect(Movement movement, String id) {
        return switch (movement) {
            case CAPTURE -> captures.reported().withoutId();
            case REFUND -> refunds.reported().withoutId();
            case CHARGEBACK ->
                disputes.idOf(id).map(known -> disputes.withheld(known).total()).orElse(0L);
        };
    }

    private RunningBalance balance(Movement movement) {
        return corrections.appliedTo(
                movement,
                switch (movement) {
                    case CAPTURE -> captures.balance();
                    case REFUND -> refunds.balance();
                    case CHARGEBACK -> disputes.balance();
                });
    }

    private void addEntries(List<JournalEntry> entries, Movement movement, RunningBalance balance) {
        Totals totals = payment.totals();
        balance.changes().forEach((at, change) -> {
            if (change != 0) {
                Money amount = new Money(Math.abs(change), requireNonNull(totals.currency()));
                entries.add(new JournalEntry(movement, change < 0, amount, totals.subAccount(), at));
            }
        });
    }

    private PaymentState state(Totals totals) {
        if (totals.captured() > 0) {
            if (totals.refunded() == 0) {
                return PaymentState.SUCCEEDED;
            }
            return totals.refunded() < totals.captured() ? PaymentState.PARTIALLY_REFUNDED : PaymentState.REFUNDED;
        }
        PaymentState unpaid = unpaidState(totals);
        if (facts.reached(Stage.WITHDRAWN) && unpaid != PaymentState.AUTHORIZED) {
            return PaymentState.CANCELED;
        }
        // FAILED would open the order to another payment, while this one can still be paid.
        return unpaid == PaymentState.FAILED && facts.reached(Stage.CHECKOUT) ? PaymentState.CREATED : unpaid;
    }

    private PaymentState unpaidState(Totals totals) {
        if (facts.reached(Stage.CANCELED) || facts.reached(Stage.ABANDONED)) {
            return PaymentState.CANCELED;
        }
        Instant holdEnded = facts.lastAt(Stage.RELEASED, Stage.BOUNCED);
        Instant authorized = facts.lastAt(Stage.AUTHORIZED, Stage.AWAITS_CAPTURE);
        // A failed capture leaves a hold behind, unless the payment itself is reported as failed.
        boolean holdIsImplied =
                holdEnded.equals(Instant.MIN) && captures.proveAuthorization() && !facts.reached(Stage.FAILED);
        if (authorized.isAfter(holdEnded) || holdIsImplied) {
            return PaymentState.AUTHORIZED;
        }
        if (!holdEnded.equals(Instant.MIN)) {
            Instant failed = facts.lastAt(Stage.FAILED, Stage.BOUNCED);
            Instant retried = facts.lastAt(Stage.PROCESSING);
            if (retried.isAfter(holdEnded) && retried.isAfter(failed)) {
                return PaymentState.PROCESSING;
            }
            return failed.isBefore(holdEnded) ? PaymentState.CANCELED : PaymentState.FAILED;
        }
        // A decline ends one attempt, not the payment: the shopper may try another card.
        if (facts.reached(Stage.FAILED) && !facts.reachedAfter(Stage.PROCESSING, Stage.FAILED)) {
            return PaymentState.FAILED;
        }
        boolean untouched = !facts.reached(Stage.PROCESSING) && totals.refunded() + totals.chargedBack() == 0;
        if (untouched && facts.reached(Stage.UNKNOWN)) {
            return PaymentState.UNKNOWN;
        }
        // With only a refund or a dispute known, the payment is past its start and its outcome is still to come.
        return untouched && facts.reached(Stage.CREATED) ? PaymentState.CREATED : PaymentState.PROCESSING;
    }

    /** The texts are stored with the payment, so rewording one makes stored payments differ from their facts. */
    private List<String> doubts(Totals totals, boolean incompleteHistory) {
        List<String> doubts = new ArrayList<>();
        // What an older payment captured before the start is unknown, and not missing.
        if (!incompleteHistory || captures.areStatedInFull()) {
            if (totals.refunded() > totals.captured()) {
                doubts.add("more was refunded than captured");
            }
            if (totals.chargedBack() > 0 && totals.captured() == 0) {
                doubts.add("money was charged back and none was captured");
            }
            if (captures.hasUnmatchedFailure()) {
                doubts.add("a capture failed that was never reported, so the failure is not booked");
            }
        }
        if (facts.movedAnotherCurrency()) {
            doubts.add("money moved in another currency than the payment's, and is not booked");
        }
        if (refunds.mayIncludeRelease()) {
            doubts.add("a refunded total may include the released rest of a hold, so backfill the capture's event");
        }
        if (disputes.hasUnplacedReport()) {
            doubts.add("a report fits several of the payment's disputes, and is not booked");
        }
        if (captures.mayOverlapImport() || refunds.mayOverlapImport() || disputes.mayOverlapImport()) {
            doubts.add(
                    "a capture, refund or dispute may or may not be part of the imported totals, so import the payment's present totals with --as-of");
        }
        doubts.addAll(reversals.doubts());
        doubts.addAll(caveats.doubts(totals, incompleteHistory));
        return List.copyOf(doubts);
    }
}
