package dev.semel.ledger.events;

import java.util.Locale;

/** The door by which evidence came. */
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
