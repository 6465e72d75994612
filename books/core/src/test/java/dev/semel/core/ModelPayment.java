package dev.semel.core;

import static dev.semel.core.Given.eur;

import dev.semel.core.Fact.Basis;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** A random payment at an imagined provider, with that provider's own dated books and the events that it sends. */
final class ModelPayment {
    static final Instant START = Instant.parse("2026-09-01T00:00:00Z");
    static final int DAYS = 120;

    /**
     * Money that moved.
     *
     * @param begunAt when it was asked for, which for a pending refund is before it moved
     * @param undoneAt when it went back, or {@link Instant#MAX}
     * @param witness the event that reports it by name, or else by a running total
     */
    record Move(Movement movement, long amount, Instant begunAt, Instant at, Instant undoneAt, Event witness) {}

    /** @param spare whether other events say all that this one does */
    record Event(Fact fact, boolean spare) {}

    final List<Move> moves = new ArrayList<>();
    final List<Event> events = new ArrayList<>();
    private final Random random;
    private int slots;

    ModelPayment(Random random) {
        this.random = random;
        captures();
        refunds();
        for (int i = random.nextInt(3); i > 0; i--) {
            dispute("dispute" + i);
        }
        events.sort(Comparator.comparing(event -> event.fact().at()));
    }

    private void captures() {
        boolean named = random.nextBoolean();
        long total = 0;
        Instant at = START;
        for (int i = 1 + random.nextInt(3); i > 0; i--) {
            long amount = 10_000 + 1_000L * random.nextInt(3);
            at = after(at);
            total += amount;
            Instant undoneAt = named && random.nextInt(4) == 0 ? after(at) : Instant.MAX;
            Event witness = send(
                    named
                            ? new Fact.Capture("capture" + i, eur(amount), Outcome.SUCCEEDED, at)
                            : new Fact.CapturedTotal(eur(total), Basis.STATED, at));
            if (!named) {
                repeat(new Fact.CapturedTotal(eur(total), Basis.STATED, at.plusSeconds(2)));
                repeat(new Fact.CapturedTotal(eur(total), Basis.STATED, after(at)));
            }
            if (!undoneAt.equals(Instant.MAX)) {
                send(new Fact.Capture("capture" + i, eur(amount), Outcome.UNDONE, undoneAt));
            }
            moves.add(new Move(Movement.CAPTURE, amount, at, at, undoneAt, witness));
        }
    }

    /** The provider names its refunds, or keeps a running total that includes pending ones, or does both. */
    private void refunds() {
        boolean named = random.nextInt(3) > 0;
        boolean totals = !named || random.nextBoolean();
        List<Move> standing = new ArrayList<>();
        Instant createdAt = START.plus(Duration.ofDays(20));
        for (int i = random.nextInt(5); i > 0; i--) {
            Instant now = after(createdAt);
            createdAt = now;
            Money amount = eur(500 + 500 * random.nextInt(3));
            boolean pending = named && random.nextInt(3) == 0;
            Instant paidAt = pending ? after(now) : now;
            Instant failedAt = named && random.nextInt(3) == 0 ? after(paidAt) : Instant.MAX;
            boolean everPaid = !pending || failedAt.equals(Instant.MAX) || random.nextBoolean();
            standing.removeIf(move -> move.undoneAt().isBefore(now));
            long total = amount.minorUnits()
                    + standing.stream().mapToLong(Move::amount).sum();
            Event witness = new Event(new Fact.RefundedTotal(eur(total), true, now.plusSeconds(1)), named);
            if (totals) {
                events.add(witness);
            }
            if (pending) {
                send(new Fact.Refund("refund" + i, amount, Outcome.PENDING, now, now));
            }
            if (named && everPaid) {
                witness = send(new Fact.Refund("refund" + i, amount, Outcome.SUCCEEDED, now, paidAt));
            }
            if (!failedAt.equals(Instant.MAX)) {
                send(new Fact.Refund("refund" + i, amount, Outcome.UNDONE, now, failedAt));
            }
            Move move = new Move(
                    Movement.REFUND, amount.minorUnits(), now, everPaid ? paidAt : failedAt, failedAt, witness);
            standing.add(move);
            moves.add(move);
        }
    }

    /** It is lost, won, or partly won. The provider lists its movements of money, or only reports its state. */
    private void dispute(String id) {
        Instant at = after(START.plus(Duration.ofDays(25)));
        Instant closedAt = after(at);
        long back = 1_000L * random.nextInt(3);
        DisputeState end = back == 0 ? DisputeState.LOST : DisputeState.WON;
        Event witness;
        if (random.nextBoolean()) {
            witness = send(new Fact.DisputeMovement(id, id + "out", eur(2_000), false, at));
            repeat(new Fact.Dispute(id, eur(2_000), DisputeState.OPEN, Funds.ITEMIZED, 0, false, at));
            repeat(new Fact.Dispute(id, eur(2_000), end, Funds.ITEMIZED, 0, false, after(closedAt)));
            if (back > 0) {
                send(new Fact.DisputeMovement(id, id + "back", eur(back), true, closedAt));
            }
        } else {
            witness = send(new Fact.Dispute(id, eur(2_000), DisputeState.OPEN, Funds.WITHDRAWN, 0, false, at));
            if (back == 0) {
                repeat(new Fact.Dispute(id, eur(2_000), end, Funds.WITHDRAWN, 0, false, closedAt));
            } else {
                send(new Fact.Dispute(
                        id, eur(back), end, back == 2_000 ? Funds.CLEARED : Funds.RETURNED, 0, false, closedAt));
            }
        }
        moves.add(new Move(Movement.CHARGEBACK, back, at, at, closedAt, witness));
        moves.add(new Move(Movement.CHARGEBACK, 2_000 - back, at, at, Instant.MAX, witness));
    }

    private Event send(Fact fact) {
        Event event = new Event(fact, false);
        events.add(event);
        return event;
    }

    private void repeat(Fact fact) {
        events.add(new Event(fact, true));
    }

    /** Up to ten days later, at a time of day that nothing else has, and never within seconds of midnight. */
    private Instant after(Instant time) {
        long day = Duration.between(START, time).toDays() + 1 + random.nextInt(10);
        return START.plus(Duration.ofDays(day)).plusSeconds(60 + 1_000L * slots++);
    }
}
