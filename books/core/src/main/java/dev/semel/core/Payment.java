package dev.semel.core;

import dev.semel.core.Fact.ReferenceKind;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that follows from a payment's facts.
 *
 * @param doubts what does not add up. Missing events explain most doubts, so they pass with time.
 * @param imported whether a file gave its opening totals
 * @param incompleteHistory whether it began before Semel received its events
 * @param withdrawn whether it is a cancelled checkout that could not be closed, so that any money on it is returned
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
        boolean incompleteHistory,
        boolean withdrawn) {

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
        return Derivation.of(providerId, known).payment();
    }

    /** The same payment with another value, or none, for one reference. */
    public Payment with(ReferenceKind kind, @Nullable String value) {
        Map<ReferenceKind, String> changed = new EnumMap<>(ReferenceKind.class);
        changed.putAll(references);
        changed.compute(kind, (key, before) -> value);
        return new Payment(
                state, amount, totals, refunds, disputes, changed, doubts, imported, incompleteHistory, withdrawn);
    }
}
