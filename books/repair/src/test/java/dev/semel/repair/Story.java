package dev.semel.repair;

import dev.semel.core.Movement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;

/** What happened to one random payment, and when. It is its own book, and knows nothing of facts or of any provider. */
final class Story {
    static final Instant START = Instant.parse("2026-09-01T00:00:00Z");
    static final int DAYS = 100;

    enum Kind {
        CAPTURE(Movement.CAPTURE, 1),
        CAPTURE_FAILS(Movement.CAPTURE, -1),
        REFUND_PENDS(Movement.REFUND, 0),
        REFUND(Movement.REFUND, 1),
        REFUND_FAILS(Movement.REFUND, -1),
        DISPUTE(Movement.CHARGEBACK, 1),
        DISPUTE_WON(Movement.CHARGEBACK, -1);

        final Movement movement;
        final int sign;

        Kind(Movement movement, int sign) {
            this.movement = movement;
            this.sign = sign;
        }
    }

    /** What only some providers can do. */
    enum Feature {
        SEVERAL_CAPTURES,
        FAILING_CAPTURES,
        PENDING_REFUNDS,
        FAILING_REFUNDS
    }

    /** {@code begunAt} is the time of the first step of the same capture, refund or dispute. */
    record Step(Kind kind, String id, long amount, Instant begunAt, Instant at) {}

    final List<Step> steps = new ArrayList<>();
    final long amount;
    private final Random random;
    private int slots;

    Story(Random random, Set<Feature> features) {
        this.random = random;
        Instant at = START;
        long authorized = 0;
        for (int i = features.contains(Feature.SEVERAL_CAPTURES) ? random.nextInt(3) : 0; i >= 0; i--) {
            at = after(at);
            Step capture = begin(Kind.CAPTURE, "c" + i, 10_000 + 1_000 * random.nextInt(3), at);
            authorized += capture.amount();
            if (i > 0 && features.contains(Feature.FAILING_CAPTURES) && random.nextInt(3) == 0) {
                follow(capture, Kind.CAPTURE_FAILS);
            }
        }
        amount = authorized;
        if (random.nextBoolean()) {
            Step dispute = begin(Kind.DISPUTE, "d", 4_000, after(at));
            if (random.nextBoolean()) {
                follow(dispute, Kind.DISPUTE_WON);
            }
        }
        for (int i = random.nextInt(4); i > 0; i--) {
            at = after(at);
            boolean pends = features.contains(Feature.PENDING_REFUNDS) && random.nextInt(3) == 0;
            Step refund = begin(pends ? Kind.REFUND_PENDS : Kind.REFUND, "r" + i, 500 + 500 * random.nextInt(3), at);
            Step paid = pends ? follow(refund, Kind.REFUND) : refund;
            if (features.contains(Feature.FAILING_REFUNDS) && random.nextInt(3) == 0) {
                follow(paid, Kind.REFUND_FAILS);
            }
        }
        steps.sort(Comparator.comparing(Step::at));
    }

    static Instant endOf(int day) {
        return START.plus(Duration.ofDays(day + 1)).minusMillis(1);
    }

    long balance(Movement movement, Instant through) {
        return sum(movement, step -> !step.at().isAfter(through));
    }

    long sum(Movement movement, Predicate<Step> counts) {
        return steps.stream()
                .filter(step -> step.kind().movement == movement && counts.test(step))
                .mapToLong(step -> step.kind().sign * step.amount())
                .sum();
    }

    /** A provider's running total, which includes pending refunds. */
    long refundedOrPending(Instant through) {
        return sum(
                Movement.REFUND, step -> !(step.kind() == Kind.REFUND ? step.begunAt() : step.at()).isAfter(through));
    }

    private Step begin(Kind kind, String id, long size, Instant at) {
        Step step = new Step(kind, id, size, at, at);
        steps.add(step);
        return step;
    }

    private Step follow(Step earlier, Kind kind) {
        Step step = new Step(kind, earlier.id(), earlier.amount(), earlier.begunAt(), after(earlier.at()));
        steps.add(step);
        return step;
    }

    /** Up to twelve days later, at a time of day that no other step has. */
    private Instant after(Instant time) {
        long day = Duration.between(START, time).toDays() + 1 + random.nextInt(12);
        return START.plus(Duration.ofDays(day)).plusSeconds(60 + 4_000L * slots++);
    }
}
