package dev.semel.sandbox;

import java.time.Duration;

/**
 * How long things take. These pass in real time, whatever the sandbox's clock says.
 *
 * @param slowReply until a slow reply is sent
 * @param hang until a hanging call is disconnected
 * @param later until a late webhook is sent, a pending outcome settles, or a deferred write takes effect
 */
public record Delays(Duration slowReply, Duration hang, Duration later) {
    /** Over a second for "later", so that the providers' timestamps show what came first. */
    public static final Delays DEFAULT =
            new Delays(Duration.ofSeconds(2), Duration.ofSeconds(60), Duration.ofMillis(1500));

    /** Long enough for a client to have tried something else first. */
    Duration muchLater() {
        return later.multipliedBy(4);
    }
}
