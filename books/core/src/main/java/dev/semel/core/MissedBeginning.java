package dev.semel.core;

import java.time.Instant;
import java.util.Collection;

/** Whether a payment began before Semel received its account's events. */
public final class MissedBeginning {
    private MissedBeginning() {}

    /**
     * Either the provider dates something before the start, or money went back on a payment whose beginning nobody
     * reported. The second stops being true if that report was only late.
     */
    public static boolean wasMissed(Collection<Fact> facts, Instant start) {
        return facts.stream()
                        .anyMatch(fact ->
                                isDatedByProvider(fact) && earliestTimeIn(fact).isBefore(start))
                || (facts.stream().anyMatch(MissedBeginning::takesMoneyBack)
                        && facts.stream().noneMatch(MissedBeginning::reportsIt));
    }

    static boolean wasMissed(Collection<Fact> facts) {
        return facts.stream()
                .anyMatch(fact ->
                        fact instanceof Fact.Start start && (start.paymentIsOlder() || wasMissed(facts, start.at())));
    }

    /** An API call's own facts are dated at the epoch, so that anything from the provider outranks them. */
    private static boolean isDatedByProvider(Fact fact) {
        return !(fact instanceof Fact.Start) && !fact.at().equals(Instant.EPOCH);
    }

    private static Instant earliestTimeIn(Fact fact) {
        return fact instanceof Fact.Refund refund && refund.createdAt().isBefore(refund.at())
                ? refund.createdAt()
                : fact.at();
    }

    private static boolean takesMoneyBack(Fact fact) {
        return fact instanceof Fact.Refund
                || fact instanceof Fact.RefundedTotal
                || fact instanceof Fact.RefundedOrReleased
                || fact instanceof Fact.Dispute
                || fact instanceof Fact.DisputeMovement
                || (fact instanceof Fact.Capture capture && capture.outcome() == Fact.Outcome.UNDONE);
    }

    private static boolean reportsIt(Fact fact) {
        return fact instanceof Fact.CapturedTotal
                || (fact instanceof Fact.Progress progress && progress.stage() != Fact.Stage.CANCELED);
    }
}
