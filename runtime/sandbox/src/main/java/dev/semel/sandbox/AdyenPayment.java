package dev.semel.sandbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A payment at Adyen; its ID is the pspReference of its authorisation. */
final class AdyenPayment extends SimulatedPayment {
    enum Status {
        RECEIVED,
        AWAITING_SHOPPER,
        REFUSED,
        AUTHORISED,
        CANCELLED
    }

    final Instant created;
    Status status = Status.RECEIVED;

    /** The shopper's answer to a step, while it waits to be handed in. */
    @Nullable
    Boolean shopperPassed;

    AdyenPayment(Gateway gateway, String pspReference, Terms terms, Instant created) {
        super(gateway, pspReference, terms);
        this.created = created;
    }

    /** A partial capture releases the rest, so only a payment with nothing captured can be captured or cancelled. */
    boolean isHeld() {
        return status == Status.AUTHORISED && captured() == 0;
    }

    @Override
    String uncapturedState() {
        return switch (status) {
            case RECEIVED, AWAITING_SHOPPER -> "PROCESSING";
            case REFUSED -> "FAILED";
            case AUTHORISED -> "AUTHORIZED";
            case CANCELLED -> "CANCELED";
        };
    }
}
