package dev.semel.core;

import dev.semel.core.Fact.ReferenceKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that follows from a payment's facts.
 *
 * @param doubts what does not add up. Missing events explain most doubts, so they pass with time.
 * @param imported whether a file gave its opening totals
 * @param incompleteHistory whether it began before Semel received its events
 */
public record Payment(
        PaymentState state,
        long amount,
        Totals totals,
        List<Refund> refunds,
        List<Dispute> disputes,
        Map<ReferenceKind, String> references,
        List<String> doubts,
        boolean imported,
        boolean incompleteHistory) {

    /** A refund has the provider's ID, the ID of the API call that asked for it, or both. */
    public record Refund(
            @Nullable String providerId, @Nullable String operation, long amount, RefundState state) {}

    public record Dispute(String providerId, long amount, long chargedBack, DisputeState state) {}

    /**
     * A pure function of the set of facts: neither their order nor their repetition matters.
     *
     * @param providerId the provider's ID for the payment, by which some reports name its dispute
     */
    public static Payment derive(@Nullable String providerId, Collection<Fact> known) {
        Facts facts = new Facts(known);
        Captures captures = new Captures(facts);
        Refunds refunds = new Refunds(facts, captures.total());
        Disputes disputes = new Disputes(facts, providerId, captures.total());
        boolean imported = known.stream().anyMatch(Fact.Opening.class::isInstance);
        boolean incompleteHistory = imported || Beginning.wasMissed(known);
        List<String> doubts = new ArrayList<>();
        Map<ReferenceKind, String> references = facts.references();
        Totals totals = new Totals(
                references.get(ReferenceKind.SUB_ACCOUNT),
                facts.currency(),
                captures.total(),
                refunds.total(),
                disputes.chargedBack());
        // What an older payment captured before the start is unknown, and not missing.
        if (!incompleteHistory || captures.areStatedInFull()) {
            doubts.addAll(doubtsOnCaptures(totals, captures));
        }
        doubts.addAll(unbooked(facts, captures, refunds, disputes));
        return new Payment(
                stateOf(totals, facts, captures),
                facts.requested().orElse(captures.total()),
                totals,
                refunds.list(),
                disputes.list(),
                references,
                List.copyOf(doubts),
                imported,
                incompleteHistory);
    }

    private static PaymentState stateOf(Totals totals, Facts facts, Captures captures) {
        if (totals.captured() > 0) {
            if (totals.refunded() == 0) {
                return PaymentState.SUCCEEDED;
            }
            return totals.refunded() < totals.captured() ? PaymentState.PARTIALLY_REFUNDED : PaymentState.REFUNDED;
        }
        if (facts.reached(Fact.Stage.CANCELED) || facts.reached(Fact.Stage.ABANDONED)) {
            return PaymentState.CANCELED;
        }
        Instant holdEnded = facts.lastAt(Fact.Stage.RELEASED, Fact.Stage.BOUNCED);
        Instant authorized = facts.lastAt(Fact.Stage.AUTHORIZED, Fact.Stage.AWAITS_CAPTURE);
        if (authorized.isAfter(holdEnded) || (holdEnded.equals(Instant.MIN) && captures.proveAuthorization())) {
            return PaymentState.AUTHORIZED;
        }
        if (!holdEnded.equals(Instant.MIN)) {
            Instant failed = facts.lastAt(Fact.Stage.FAILED, Fact.Stage.BOUNCED);
            Instant retried = facts.lastAt(Fact.Stage.PROCESSING);
            if (retried.isAfter(holdEnded) && retried.isAfter(failed)) {
                return PaymentState.PROCESSING;
            }
            return failed.isBefore(holdEnded) ? PaymentState.CANCELED : PaymentState.FAILED;
        }
        // A decline ends one attempt, not the payment: the shopper may try another card.
        if (facts.reached(Fact.Stage.FAILED) && !facts.reachedAfter(Fact.Stage.PROCESSING, Fact.Stage.FAILED)) {
            return PaymentState.FAILED;
        }
        boolean untouched = !facts.reached(Fact.Stage.PROCESSING) && totals.refunded() + totals.chargedBack() == 0;
        if (untouched && facts.reached(Fact.Stage.UNKNOWN)) {
            return PaymentState.UNKNOWN;
        }
        // With only a refund or a dispute known, the payment is past its start and its outcome is still to come.
        return untouched && facts.reached(Fact.Stage.CREATED) ? PaymentState.CREATED : PaymentState.PROCESSING;
    }

    private static List<String> doubtsOnCaptures(Totals totals, Captures captures) {
        List<String> doubts = new ArrayList<>();
        if (totals.refunded() > totals.captured()) {
            doubts.add("more was refunded than captured");
        }
        if (totals.chargedBack() > 0 && totals.captured() == 0) {
            doubts.add("money was charged back and none was captured");
        }
        if (captures.hasUnmatchedFailure()) {
            doubts.add("a capture failed that was never reported, so the failure is not booked");
        }
        return doubts;
    }

    private static List<String> unbooked(Facts facts, Captures captures, Refunds refunds, Disputes disputes) {
        List<String> doubts = new ArrayList<>();
        if (facts.movedAnotherCurrency()) {
            doubts.add("money moved in another currency than the payment's, and is not booked");
        }
        if (disputes.hasUnplacedReport()) {
            doubts.add("a report fits several of the payment's disputes, and is not booked");
        }
        if (captures.mayOverlapImport() || refunds.mayOverlapImport() || disputes.mayOverlapImport()) {
            doubts.add(
                    "a capture, refund or dispute may or may not be part of the imported totals, so import the payment's present totals with --as-of");
        }
        return doubts;
    }
}
