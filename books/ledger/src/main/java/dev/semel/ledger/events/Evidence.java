package dev.semel.ledger.events;

import dev.semel.core.Fact;
import dev.semel.core.Fingerprint;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something learned about an account's payments, under an ID that makes it count once.
 *
 * @param place where its payload lies in Kafka, if it has one
 */
public record Evidence(
        ProviderKey key,
        String type,
        Cause cause,
        Fingerprint fingerprint,
        Instant receivedAt,
        @Nullable String place,
        List<Reading> readings) {

    public Evidence {
        receivedAt = receivedAt.truncatedTo(ChronoUnit.MILLIS);
    }

    /** Evidence that has no payload: a reply, a look-up or a decision. */
    public static Evidence of(
            ProviderKey key, String type, Cause cause, Instant at, Subject subject, List<Fact> facts) {
        return new Evidence(
                key,
                type,
                cause,
                Fingerprint.of(1, key.id()),
                at,
                null,
                List.of(new Reading.AboutPayment(subject, facts, at, null)));
    }

    public Evidence unreadable(String why) {
        return readAs(List.of(new Reading.Unreadable(why)));
    }

    public Evidence readAs(List<Reading> others) {
        return new Evidence(key, type, cause, fingerprint, receivedAt, place, others);
    }

    public <T extends Reading> Optional<T> reading(Class<T> kind) {
        for (Reading reading : readings) {
            if (kind.isInstance(reading)) {
                return Optional.of(kind.cast(reading));
            }
        }
        return Optional.empty();
    }
}
