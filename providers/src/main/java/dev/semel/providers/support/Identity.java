package dev.semel.providers.support;

import static java.util.Objects.requireNonNull;

import dev.semel.config.Mode;
import dev.semel.core.Fingerprint;
import dev.semel.providers.Event;
import dev.semel.providers.UnreadableException;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What deduplication needs of an event.
 *
 * @param meaning the values that a repeat of it must share
 */
public record Identity(
        String id,
        String type,
        @Nullable String subject,
        @Nullable Mode mode,
        Fingerprint meaning) {
    /** An event that the reader cannot identify is still kept, as unreadable. */
    public static Event of(byte[] body, Function<Fields, Identity> reader) {
        return orUnreadable(body, () -> reader.apply(Fields.parse(body)).event(body));
    }

    /**
     * For a reader that asks only for fields with these names.
     *
     * @param payload makes the bytes that are stored
     */
    public static Event of(
            byte[] body, Set<String> names, Function<Fields, Identity> reader, Function<Fields, byte[]> payload) {
        return orUnreadable(body, () -> {
            Fields event = Fields.parse(body, names);
            return reader.apply(event).event(payload.apply(event));
        });
    }

    private static Event orUnreadable(byte[] body, Supplier<Event> identified) {
        try {
            return identified.get();
        } catch (UnreadableException e) {
            return Event.unreadable(body, requireNonNull(e.getMessage()));
        }
    }

    private Event event(byte[] body) {
        return new Event(id, type, subject, mode, meaning, null, body);
    }
}
