package dev.semel.topics;

import java.util.Locale;
import org.apache.kafka.common.header.Headers;

/** What deduplication made of a delivery. All but the first kind go to the repeats topic, marked by a header. */
public enum Verdict {
    FIRST,
    /** The same event again. Its record is a note without a value. */
    DUPLICATE,
    /** A known ID with another meaning. Either version could be the true one, so it is kept in full. */
    CONFLICT,
    /** Authentic, but not identifiable as an event. Kept in full, and away from downstream services. */
    UNREADABLE;

    private static final String HEADER = "ce_verdict";

    public void mark(Headers headers) {
        Envelope.put(headers, HEADER, toString());
    }

    public static Verdict of(Headers headers) {
        String marked = Envelope.get(headers, HEADER);
        for (Verdict verdict : values()) {
            if (verdict.toString().equals(marked)) {
                return verdict;
            }
        }
        return marked == null ? FIRST : UNREADABLE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
