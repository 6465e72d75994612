package dev.semel.providers.support;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what one event says about one payment. */
public final class Statement {
    private final Subject subject;
    private final Instant at;
    private final List<Fact> facts = new ArrayList<>();
    private @Nullable Long providerAmount;

    public Statement(String payment, Instant at) {
        this(new Subject(payment, Subject.Link.NAMED, List.of()), at);
    }

    public Statement(Subject subject, Instant at) {
        this.subject = subject;
        this.at = at;
    }

    public static List<Reading> ignored(String reason) {
        return List.of(new Reading.Ignored(reason));
    }

    public static List<Reading> ignoredType() {
        return ignored("an event type that moves no payment's money");
    }

    public Instant at() {
        return at;
    }

    public void add(Fact fact) {
        facts.add(fact);
    }

    public void reached(Fact.Stage stage) {
        add(new Fact.Progress(stage, at));
    }

    public void requested(Money amount) {
        add(new Fact.Requested(amount, Fact.Priority.STATED, at));
    }

    /** A total, so any number of events may state it. */
    public void captured(Money total) {
        add(new Fact.CapturedTotal(total, Fact.Basis.STATED, at));
    }

    /** For an event that knows when the money moved, which may be long before the event. */
    public void captured(Money total, Optional<Instant> capturedAt) {
        add(new Fact.CapturedTotal(total, Fact.Basis.STATED, capturedAt.orElse(at)));
    }

    /** A capture that failed, whether or not it was ever reported as a success. */
    public void captureFailed(String id, Money amount, Instant failedAt) {
        // Alone, the failure would be taken for that of a capture whose event is missing.
        add(new Fact.Capture(id, amount, Fact.Outcome.SUCCEEDED, failedAt));
        add(new Fact.Capture(id, amount, Fact.Outcome.UNDONE, failedAt));
    }

    public void refund(String id, Money amount, Fact.Outcome outcome, Optional<Instant> createdAt) {
        add(new Fact.Refund(id, amount, outcome, createdAt.orElse(at), at));
    }

    /** A running total, which may hold refunds that are pending or have failed. */
    public void refundedSoFar(Money total) {
        if (total.minorUnits() > 0) {
            add(new Fact.RefundedTotal(total, false, at));
        }
    }

    /** Reports of a higher {@code step} count as later, whatever their times. */
    public void dispute(String id, Money amount, DisputeState state, Fact.Funds funds, int step) {
        add(new Fact.Dispute(id, amount, state, funds, step, false, at));
    }

    /** {@code id} is that of the capture, refund or dispute which the caveat is about. */
    public void caveat(Fact.CaveatKind kind, String id) {
        add(new Fact.Caveat(kind, id, at));
    }

    /** The payment failed, and whatever was held for it is free again. */
    public void failedAndReleased() {
        reached(Fact.Stage.FAILED);
        reached(Fact.Stage.RELEASED);
    }

    /** Takes the candidates from the best down. An empty one is passed over. */
    public void reference(Fact.ReferenceKind kind, String... candidates) {
        for (int i = 0; i < candidates.length; i++) {
            if (!candidates[i].isEmpty()) {
                add(new Fact.Reference(kind, Texts.reference(candidates[i]), candidates.length - i, at));
                return;
            }
        }
    }

    /** The provider's own integer, where its minor unit is not ISO's. */
    public void providerAmount(long amount) {
        providerAmount = amount;
    }

    public List<Reading> readings() {
        return List.of(new Reading.AboutPayment(subject, List.copyOf(facts), at, providerAmount));
    }

    /** What is certain is booked, and a case has the rest. */
    public List<Reading> readingsWithCase(String reason) {
        return List.of(new Reading.Unreadable(reason, true), readings().get(0));
    }
}
