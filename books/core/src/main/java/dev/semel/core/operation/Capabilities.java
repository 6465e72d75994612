package dev.semel.core.operation;

import java.time.Duration;

/**
 * What a source's provider can do.
 *
 * @param keyLifetime how long after the first send it is sure to remember an idempotency key
 * @param canLookUp whether it can be asked about a payment. Such a provider also captures a payment only once
 * @param capturesSeparately whether a payment needs a capture call after its authorisation
 * @param cancelsByReference whether it can cancel a payment that it has not named
 */
public record Capabilities(
        Duration keyLifetime, boolean canLookUp, boolean capturesSeparately, boolean cancelsByReference) {
    /** For a source that has no API key. */
    public static final Capabilities NONE = new Capabilities(Duration.ZERO, false, false, false);

    /** Adyen leaves some payment methods to be captured even where the account captures by itself. Stripe never does. */
    boolean leavesHoldsToSemel() {
        return capturesSeparately || (canCall() && !canLookUp);
    }

    boolean canCall() {
        return !keyLifetime.isZero();
    }
}
