package dev.semel.api.simulation;

import dev.semel.api.operation.RefusedException;
import dev.semel.core.operation.OperatorDecision;
import dev.semel.ledger.cases.CaseKind;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Works through the cases. While faults last it may decide wrongly, and take decisions back at random. */
final class SimulatedOperator {
    private final SeededWorld time;
    private final SimulatedSemel semel;
    private final Invariants invariants;
    private final Set<MemoryRecords.CaseRow> seen = Collections.newSetFromMap(new java.util.IdentityHashMap<>());

    SimulatedOperator(SeededWorld time, SimulatedSemel semel, Invariants invariants) {
        this.time = time;
        this.semel = semel;
        this.invariants = invariants;
    }

    /** Called after every step. */
    void noticeCases() {
        for (MemoryRecords.CaseRow row : semel.records.cases.values()) {
            if (isWaiting(row) && seen.add(row) && time.untilCalm() > 0 && time.chance(0.8)) {
                time.after(
                        time.between(SeededWorld.MINUTE, 2 * SeededWorld.DAY),
                        () -> decide(row, time.strikes(FaultKind.WRONG_DECISION)));
            }
        }
    }

    private static boolean isWaiting(MemoryRecords.CaseRow row) {
        return row.open() && row.opened().kind() == CaseKind.UNRESOLVED_PAYMENT;
    }

    private void decide(MemoryRecords.CaseRow row, boolean wrongly) {
        String operation = row.operation();
        if (!row.equals(semel.records.cases.get(row.opened().id()))) {
            return;
        }
        boolean succeeded = invariants.tookEffect(operation) != wrongly;
        if (attempt(() -> {
            semel.records.closeCase(row.opened().id(), "decided");
            semel.service.decide(semel.records, operation, succeeded);
        })) {
            time.note(() -> "operator: " + operation + (succeeded ? " succeeded" : " failed"));
            invariants.decided(operation, succeeded);
            if (time.untilCalm() > 0 && time.chance(wrongly ? 0.5 : 0.1)) {
                time.after(time.between(SeededWorld.SECOND, SeededWorld.DAY), () -> takeBack(operation));
            }
        }
    }

    private boolean takeBack(String operation) {
        boolean taken = semel.records.operations.containsKey(operation)
                && attempt(() -> semel.service.takeBack(semel.records, operation));
        if (taken) {
            time.note(() -> "operator: takes back " + operation);
            invariants.takenBack(operation);
        }
        return taken;
    }

    /**
     * Once the provider has said all that it ever will: takes back what it does not bear out, and decides the rest rightly.
     * Answers whether there was anything to do.
     */
    boolean tidyUp() {
        boolean acted = false;
        for (MemoryRecords.Row row : List.copyOf(semel.records.operations.values())) {
            OperatorDecision decision = row.operation().decision();
            String operation = row.operation().id();
            // Only an operator can notice that a call never arrived. Semel must correct every other wrong decision
            // itself.
            if (decision != null
                    && decision.succeeded()
                    && !invariants.tookEffect(operation)
                    && !invariants.providerReported(row)) {
                acted |= takeBack(operation);
            }
        }
        for (MemoryRecords.CaseRow row : List.copyOf(semel.records.cases.values())) {
            if (isWaiting(row)) {
                acted = true;
                decide(row, false);
            }
        }
        return acted;
    }

    private boolean attempt(Runnable transaction) {
        MemoryRecords before = semel.records.copy();
        try {
            transaction.run();
            return true;
        } catch (RefusedException e) {
            time.note(() -> "operator is refused: " + e.getMessage());
            semel.records = before;
            return false;
        }
    }
}
