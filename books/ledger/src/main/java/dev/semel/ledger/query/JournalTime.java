package dev.semel.ledger.query;

import java.util.Locale;

/** Which of a journal entry's two times a report goes by. */
public enum JournalTime {
    /** When the money moved, by the provider. A late event can still add to a past period. */
    OCCURRED,
    /** When Semel booked it. A past period never changes. */
    BOOKED;

    String column() {
        return name().toLowerCase(Locale.ROOT) + "_at";
    }

    String dayColumn() {
        return name().toLowerCase(Locale.ROOT) + "_on";
    }
}
