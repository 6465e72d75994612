package dev.semel.config;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;

/** What an operator is there for. The access table says what each may do. */
public enum OperatorRole {
    VIEWER,
    SUPPORT,
    FINANCE,
    ON_CALL,
    ADMINISTRATOR,
    /** Reads everything, and changes nothing. */
    READ_ONLY;

    static OperatorRole parse(String text) {
        return Stream.of(values())
                .filter(role -> role.toString().equalsIgnoreCase(text.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("must be one of "
                        + Stream.of(values()).map(OperatorRole::toString).collect(joining(", "))));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
