package dev.semel.forwarder;

import java.time.Duration;
import java.time.Instant;

/**
 * What came of sending a delivery.
 *
 * @param retryAfter the quiet that the handler asked for; zero if none
 * @param sent false if no request could be made, which waiting does not mend and the handler is not to blame for
 */
record DeliveryOutcome(Delivery delivery, DeliveryAttempt attempt, Duration retryAfter, boolean sent) {
    static DeliveryOutcome unsent(Delivery delivery, String why, Instant now) {
        return new DeliveryOutcome(delivery, new DeliveryAttempt(now, 0, null, why), Duration.ZERO, false);
    }

    boolean delivered() {
        return attempt.error() == null;
    }
}
