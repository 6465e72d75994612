package dev.semel.core;

import dev.semel.core.Fact.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Ranks operators' decisions below the provider: each stands in for one call's answer, until that answer comes. */
public final class Decisions {
    private Decisions() {}

    /** The facts that count. A decision is replaced by what it decided, or left out if the provider has answered. */
    public static Collection<Fact> apply(Collection<Fact> facts) {
        if (facts.stream().noneMatch(Fact.Decided.class::isInstance)) {
            return facts;
        }
        Set<String> answered = new HashSet<>();
        boolean paymentAnswered = false;
        for (Fact fact : facts) {
            if (fact instanceof Fact.Answer answer && isFinal(answer.outcome())) {
                answered.add(answer.operation());
            } else if (fact instanceof Fact.Refund refund
                    && refund.operation() != null
                    && refund.isNamedByProvider()
                    && isFinal(refund.outcome())) {
                answered.add(refund.operation());
            }
            paymentAnswered |= answersPaymentCall(fact);
        }
        List<Fact> counting = new ArrayList<>();
        for (Fact fact : facts) {
            if (!(fact instanceof Fact.Decided decided)) {
                counting.add(fact);
            } else if (!answered.contains(decided.operation()) && !(paymentAnswered && decidesPaymentCall(decided))) {
                counting.add(decided.fact());
            }
        }
        return counting;
    }

    private static boolean isFinal(Outcome outcome) {
        return outcome != Outcome.UNKNOWN && outcome != Outcome.PENDING;
    }

    private static boolean decidesPaymentCall(Fact.Decided decided) {
        return OperationKind.ofId(decided.operation())
                .filter(OperationKind::makesPayment)
                .isPresent();
    }

    /** An API call's own facts are dated at the epoch, and are not the provider's. */
    private static boolean answersPaymentCall(Fact fact) {
        return fact instanceof Fact.Progress progress
                && !progress.at().equals(Instant.EPOCH)
                && (progress.stage() == Fact.Stage.FAILED || progress.stage() == Fact.Stage.AUTHORIZED);
    }
}
