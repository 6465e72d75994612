package dev.semel.providers;

import dev.semel.config.Mode;
import dev.semel.core.Fingerprint;
import dev.semel.core.Ids;
import org.jspecify.annotations.Nullable;

/**
 * One event of an authentic request, identified but not yet read.
 *
 * @param payload the provider's own bytes; not a copy
 */
@SuppressWarnings("ArrayRecordComponent") // Events are never compared, and copying each body would be waste.
public record Event(
        String id,
        String type,
        @Nullable String subject,
        @Nullable Mode mode,
        Fingerprint fingerprint,
        @Nullable String unreadable,
        byte[] payload) {

    /** Its bytes are all that it can be known by, so the same bytes again are a duplicate. */
    public static Event unreadable(byte[] payload, String cause) {
        String id = "unreadable_" + Ids.digest(payload);
        return new Event(id, "unreadable", null, null, Fingerprint.of(1, id), cause, payload);
    }
}
