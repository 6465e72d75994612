package dev.semel.ledger.cases;

import java.util.Locale;

public enum CaseState {
    OPEN,
    /** By an operator. */
    RESOLVED,
    /** By itself, because its cause has gone. */
    CLOSED;

    @com.fasterxml.jackson.annotation.JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
