package dev.semel.ledger.events;

import java.util.Locale;

/** Where evidence came from. */
public enum Cause {
    WEBHOOK,
    API,
    LOOKUP,
    REPLAY,
    IMPORT,
    OPERATOR;

    @com.fasterxml.jackson.annotation.JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
