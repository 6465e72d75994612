package dev.semel.ledger.query;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** Which of a journal entry's two times a report goes by. */
public enum JournalTime {
    /** When the money moved, by the provider. A late event can still add to a past period. */
    @JsonProperty("occurred")
    OCCURRED,
    /** When Semel booked it. A past period never changes. */
    @JsonProperty("booked")
    BOOKED;

    String column() {
        return name().toLowerCase(Locale.ROOT) + "_at";
    }

    String dayColumn() {
        return name().toLowerCase(Locale.ROOT) + "_on";
    }
}
