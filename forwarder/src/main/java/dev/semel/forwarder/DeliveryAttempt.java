package dev.semel.forwarder;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One try to deliver an event.
 *
 * @param status null if no answer came
 * @param error null if it was delivered. It never quotes the answer or the URL, which may hold secrets.
 */
public record DeliveryAttempt(
        Instant at,
        long millis,
        @Nullable Integer status,
        @Nullable String error) {
    Instant end() {
        return at.plusMillis(millis);
    }
}
