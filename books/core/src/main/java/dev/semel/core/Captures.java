package dev.semel.core;

import dev.semel.core.Fact.Basis;
import dev.semel.core.Fact.Capture;
import dev.semel.core.Fact.CapturedTotal;
import dev.semel.core.Fact.Outcome;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** How much was captured: the named captures added up, or the highest lower bound. */
final class Captures {
    private final Map<String, Long> succeeded = new HashMap<>();
    private final Map<String, Long> undone = new HashMap<>();
    private final long total;
    private final boolean assumed;
    private final boolean stated;
    private final boolean opened;
    private final Remainder imported;

    Captures(Facts facts) {
        for (Capture capture : facts.all(Capture.class)) {
            if (capture.outcome() == Outcome.SUCCEEDED) {
                succeeded.merge(capture.id(), capture.amount().minorUnits(), Math::max);
            } else if (capture.outcome() == Outcome.UNDONE) {
                undone.merge(capture.id(), capture.amount().minorUnits(), Math::max);
            }
        }
        List<Fact.Opening> openings = facts.openings(Movement.CAPTURE);
        opened = !openings.isEmpty();
        imported = opened
                ? Remainder.of(openings, parts(facts), facts.requested().orElse(Long.MAX_VALUE))
                : Remainder.NONE;
        stated = !facts.all(CapturedTotal.class).isEmpty()
                || !facts.all(Fact.Opening.class).isEmpty();
        long highest = imported.amount();
        for (Map.Entry<String, Long> capture : succeeded.entrySet()) {
            highest = Math.addExact(highest, undone.containsKey(capture.getKey()) ? 0 : capture.getValue());
        }
        long failed = undone.values().stream().reduce(0L, Math::addExact);
        boolean anyAssumed = false;
        for (CapturedTotal bound : facts.all(CapturedTotal.class)) {
            long amount = bound.amount().minorUnits();
            if (bound.basis() == Basis.PRESUMED && facts.paymentCallConfirmed()) {
                continue;
            }
            if (bound.basis() == Basis.ASSUMED || bound.basis() == Basis.PRESUMED) {
                anyAssumed = true;
                // Only an uncaptured authorisation can be cancelled, so a cancellation refutes the assumption.
                amount = facts.reached(Fact.Stage.CANCELED) ? 0 : amount - failed;
            }
            highest = Math.max(highest, amount);
        }
        total = highest;
        assumed = anyAssumed;
    }

    private List<Remainder.Part> parts(Facts facts) {
        Map<String, Instant> madeAt = firstReports(facts, Outcome.SUCCEEDED);
        Map<String, Instant> failedAt = firstReports(facts, Outcome.UNDONE);
        Map<String, Long> amounts = new HashMap<>(undone);
        amounts.putAll(succeeded);
        return amounts.entrySet().stream()
                .map(capture -> new Remainder.Part(
                        capture.getValue(), madeAt.get(capture.getKey()), failedAt.get(capture.getKey())))
                .toList();
    }

    private static Map<String, Instant> firstReports(Facts facts, Outcome outcome) {
        return facts.all(Capture.class).stream()
                .filter(capture -> capture.outcome() == outcome)
                .collect(Collectors.toMap(Capture::id, Capture::at, BinaryOperator.minBy(Comparator.naturalOrder())));
    }

    /** Whether something states the whole, so that no capture can be missing from it. */
    boolean areStatedInFull() {
        return stated;
    }

    boolean mayOverlapImport() {
        return imported.unsure();
    }

    long total() {
        return total;
    }

    boolean proveAuthorization() {
        return !succeeded.isEmpty() || !undone.isEmpty();
    }

    /** Whether a failure might concern a capture that is booked under another ID. */
    boolean hasUnmatchedFailure() {
        return total > 0 && !assumed && !opened && !succeeded.keySet().containsAll(undone.keySet());
    }
}
