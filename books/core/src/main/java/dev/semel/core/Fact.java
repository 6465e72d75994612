package dev.semel.core;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a provider said about a payment. Facts are never weighed by their order of arrival: see
 * {@link Payment#derive}.
 */
public sealed interface Fact {
    /** When it was true, by the provider's clock. */
    Instant at();

    /** The ID of the customer that a fact names, if it names one. */
    static Optional<String> customerIn(Fact fact) {
        return fact instanceof Reference reference && reference.kind() == ReferenceKind.CUSTOMER
                ? Optional.of(reference.value())
                : Optional.empty();
    }

    /** A fact that states an amount. */
    sealed interface Monetary extends Fact {
        Money amount();
    }

    /** The payment reached a stage that moves no money. */
    record Progress(Stage stage, Instant at) implements Fact {}

    /** The amount asked for. Of several, the one with the highest priority wins, then the latest. */
    record Requested(Money amount, Priority priority, Instant at) implements Monetary {
        public Requested(Money amount, boolean incidental, Instant at) {
            this(amount, incidental ? Priority.INCIDENTAL : Priority.STATED, at);
        }
    }

    /** One capture with an ID of its own. Captures add up. */
    record Capture(String id, Money amount, Outcome outcome, Instant at) implements Monetary {}

    /** At least this much was captured by this time. It is never added to other totals or to captures. */
    record CapturedTotal(Money amount, Basis basis, Instant at) implements Monetary {}

    /**
     * One refund with an ID of its own. Refunds add up.
     *
     * @param operation the API call that asked for it. Its ID also stands in for the provider's until that is known.
     */
    record Refund(String id, @Nullable String operation, Money amount, Outcome outcome, Instant createdAt, Instant at)
            implements Monetary {
        public Refund(String id, Money amount, Outcome outcome, Instant createdAt, Instant at) {
            this(id, null, amount, outcome, createdAt, at);
        }

        boolean isNamedByProvider() {
            return !id.equals(operation);
        }
    }

    /**
     * Refunds came to at least this much by this time, pending ones included. It is never added to named refunds.
     *
     * @param announcesRefund whether the total was reported because a refund had just been made
     */
    record RefundedTotal(Money amount, boolean announcesRefund, Instant at) implements Monetary {}

    /** Money that was held and never captured was let go, and the provider lists that among its refunds. */
    record Released(Money amount, Instant at) implements Monetary {}

    /**
     * A debit that had been collected was returned. Captured totals up to this time stop counting from it, and the
     * payment is at {@link Stage#BOUNCED}.
     *
     * @param retryMayTie whether a total of the very same time is the next attempt's, and so still counts
     */
    record Bounced(Money amount, boolean retryMayTie, Instant at) implements Monetary {
        public Bounced(Money amount, Instant at) {
            this(amount, false, at);
        }
    }

    /** This much can still be captured, after a partial capture. Zero means that the hold has ended. */
    record Held(Money amount, Instant at) implements Monetary {}

    /**
     * A running total of refunds that may also include the release of the uncaptured rest. {@link Releases} decides.
     *
     * @param uncaptured the authorised amount less the captured amount, at that moment
     * @param versionListsReleases whether the event's API version reports a release as a refund
     */
    record RefundedOrReleased(
            Money amount, long uncaptured, boolean versionListsReleases, boolean announcesRefund, Instant at)
            implements Monetary {}

    /**
     * Money that a dispute took or gave back, counted once for each {@code id}.
     *
     * @param dispute the dispute's ID, or the payment's own where the provider does not name the dispute
     * @param at when the money moved
     */
    record DisputeMovement(String dispute, String id, Money amount, boolean returned, Instant at) implements Monetary {}

    /**
     * One report on a dispute.
     *
     * @param step orders reports before their time does, for a provider whose dates cannot be trusted
     * @param idMayBePayments whether {@code id} could be the payment's own rather than the dispute's
     */
    record Dispute(
            String id, Money amount, DisputeState state, Funds funds, int step, boolean idMayBePayments, Instant at)
            implements Monetary {}

    /**
     * What one kind of movement had come to when a file of older payments was exported. It stands for the movements
     * made until then, named or not, and later ones come on top.
     *
     * @param exportedFrom the earliest moment at which the file can have been exported
     * @param exportedBy the latest; the two are the same where the operator has stated the moment
     */
    record Opening(Movement movement, Money amount, Instant exportedFrom, Instant exportedBy, Instant at)
            implements Monetary {}

    /**
     * An operator's word that a movement was settled for another amount than the provider's events give. It counts
     * only while they go on giving that: see {@link Corrections}.
     *
     * @param id of the capture, refund or dispute, or empty for a movement that only a total shows
     * @param line the report's line that shows the amount
     * @param replaces the amount that the events gave
     * @param whileTotalIs what the events gave for all movements without an ID or, for a dispute, as withheld
     * @param at when the movement happened
     */
    record Correction(
            Movement movement,
            boolean reversal,
            String id,
            String line,
            Money amount,
            long replaces,
            long whileTotalIs,
            Instant at)
            implements Monetary {
        Correction on(String otherId, long otherAmount) {
            return new Correction(movement, reversal, otherId, line, amount, otherAmount, whileTotalIs, at);
        }
    }

    /**
     * Semel has received the account's events only since this moment.
     *
     * @param paymentIsOlder whether something other than the payment's own events shows that it began before
     */
    record Start(boolean paymentIsOlder, Instant at) implements Fact {}

    /** The provider's result for one API call. It moves no money: other facts say what the call did. */
    record Answer(String operation, Outcome outcome, Instant at) implements Fact {}

    /**
     * Something about a capture, a refund or a dispute that one event cannot settle. {@link Caveats} weighs it against
     * the payment's other facts.
     *
     * @param id the ID under which the other facts report that capture, refund or dispute
     */
    record Caveat(CaveatKind kind, String id, Instant at) implements Fact {}

    /** Something that the payment can be found by. Of several values the highest rank wins, then the latest. */
    record Reference(ReferenceKind kind, String value, int rank, Instant at) implements Fact {}

    enum Stage {
        CREATED,
        /** A request was sent and no reply came. Any later stage replaces this. */
        UNKNOWN,
        PROCESSING,
        /** One attempt was declined. Another may follow. */
        FAILED,
        AUTHORIZED,
        /** The shopper abandoned the checkout. A late success still counts. */
        ABANDONED,
        /** The authorisation was cancelled or lapsed. */
        CANCELED,
        /** Authorised, and known to need a separate capture. No capture is assumed. */
        AWAITS_CAPTURE,
        /** Authorised by a method that reserves no money, so a capture that fails is a {@link #BOUNCED} debit. */
        NOTHING_RESERVED,
        /** The provider let go of whatever was still held. A later authorisation holds money again. */
        RELEASED,
        /** A debit that had been collected was returned. Nothing is held, and the debit may be tried again. */
        BOUNCED,
        /** The shopper's browser can try again after a decline, so the payment does not count as failed. */
        CHECKOUT,
        /** The checkout takes no new attempt after this time. One that began earlier may still succeed. */
        EXPIRES,
        /** The merchant cancelled a checkout that the provider could not be told to close. */
        WITHDRAWN
    }

    /** What became of a capture or a refund, from the weakest evidence to the strongest. */
    enum Outcome {
        /** A request was sent and no reply came. */
        UNKNOWN,
        PENDING,
        /** The request was turned down, which undoes nothing. */
        REJECTED,
        SUCCEEDED,
        /** It failed for good, perhaps after it had succeeded. */
        UNDONE
    }

    enum Priority {
        /** Mentioned by a report on something else. */
        INCIDENTAL,
        STATED,
        /** A change to the amount that was first stated. */
        ADJUSTED
    }

    enum Basis {
        /** The provider states the captured amount. */
        STATED,
        /** A later report repeats the captured amount. Its time is a guess, used only where nothing else gives one. */
        RESTATED,
        /** A related object, such as a checkout, says that it is paid. */
        INDIRECT,
        /** The account captures each authorisation by itself, unless it is cancelled or the capture fails. */
        ASSUMED,
        /** Assumed from an API call's reply. The call's webhook replaces it, because only a webhook can be replayed. */
        PRESUMED
    }

    /** What a report on a dispute says of the money. Of simultaneous reports, the last one here wins. */
    enum Funds {
        UNSTATED,
        WITHDRAWN,
        /** The stated amount came back. */
        RETURNED,
        /** Nothing is withheld any more. */
        CLEARED,
        /** The dispute's {@link DisputeMovement}s are all that has moved. Without any, nothing was taken. */
        ITEMIZED
    }

    enum CaveatKind {
        /** The provider made this capture after one had failed, perhaps under the same ID. */
        RECAPTURE,
        /** The provider may have captured this authorisation by itself, which no event would report. */
        PERHAPS_CAPTURED,
        /** The payment failed. If that was after its capture, the event does not say whether the money went back. */
        FAILURE,
        /** This failure must undo a refund that was reported under the same ID. */
        REFUND_REVERSAL,
        /** The refund has no ID of the provider's, and its event came again. */
        REFUND_REPEATED,
        /** This return must follow a chargeback under the same ID. */
        CHARGEBACK_REVERSAL,
        /** A chargeback made at this time, which only its amount ties to the dispute. */
        SEPARATE_CHARGEBACK,
        /** Part of this dispute moved in another currency at an unstated rate, so its amount is an estimate. */
        RATE_UNSTATED,
        /** A warning of a chargeback took money at this time. Only its amount ties it to the dispute. */
        CHARGEBACK_WARNING,
        /** The merchant is liable, and another event must report the debit. */
        DISPUTE_LOST,
        /** The provider may also report this dispute's money as a refund. */
        DISPUTE_PAID_AS_REFUND,
        /** The provider took money back under an ID of its own, and does not say for which dispute, if any. */
        PAYMENT_REVERSAL,
        /** This dispute began at this time. If it is lost, a reversal or a refund may report the same money. */
        DISPUTE_SETTLED_APART
    }

    enum ReferenceKind {
        ORDER,
        IDEMPOTENCY_KEY,
        SUB_ACCOUNT,
        INVOICE,
        SUBSCRIPTION,
        CUSTOMER
    }
}
