package dev.semel.providers.signature;

import dev.semel.config.Secret;
import dev.semel.providers.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One way of signing requests, apart from any secret. */
public interface Scheme {
    /** Refuses a secret of the wrong form with an {@link IllegalArgumentException} that holds the rest of a sentence. */
    Key key(Secret secret);

    Claim claimOf(Request request);

    /** {@code eventId} is for a scheme that carries one in a header. */
    Request sign(Key key, String eventId, byte[] body, Instant now);

    default boolean signsTime() {
        return false;
    }

    /** How far a signed time may be from Semel's clock, unless the source says otherwise. */
    default Duration usualTolerance() {
        return Duration.ofMinutes(5);
    }

    /** False where a receiver checks the provider's own certificate, for which nobody else can sign. */
    default boolean canBeImitated() {
        return true;
    }

    /** A scheme that is easily confused with another, and what it means if a request fits it instead. */
    record NearMiss(String cause, String meaning, Scheme scheme) {}

    default List<NearMiss> nearMisses() {
        return List.of();
    }
}
