package dev.semel.core.operation;

import dev.semel.core.Reading;
import org.jspecify.annotations.Nullable;

/**
 * What a provider's API said about a payment.
 *
 * @param digest of what it said, so that hearing the same again adds nothing
 * @param nextAction the step that the shopper must take, as JSON
 */
public record Finding(
        String digest,
        String type,
        Reading.AboutPayment reading,
        @Nullable String nextAction) {
    public Finding(String digest, String type, Reading.AboutPayment reading) {
        this(digest, type, reading, null);
    }
}
