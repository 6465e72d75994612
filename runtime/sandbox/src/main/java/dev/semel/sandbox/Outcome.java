package dev.semel.sandbox;

import java.time.Duration;
import java.util.Optional;

/**
 * What the caller will see.
 *
 * @param reply empty if the connection is to be closed without one
 * @param onceDue runs when the delay is over, just before the reply
 */
record Outcome(Optional<SandboxResponse> reply, Duration delay, Runnable onceDue) {
    static Outcome answer(SandboxResponse reply) {
        return new Outcome(Optional.of(reply), Duration.ZERO, () -> {});
    }

    static Outcome disconnect(Duration delay) {
        return new Outcome(Optional.empty(), delay, () -> {});
    }
}
