package dev.semel.ledger.cases;

import java.util.Locale;

public enum CaseState {
    OPEN,
    /** An operator decided it. */
    RESOLVED,
    /** Semel closed it, because its cause has gone. */
    CLOSED;

    @com.fasterxml.jackson.annotation.JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
