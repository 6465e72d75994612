package dev.semel.core;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an API call asks of a provider. Its ID goes to the provider and comes back in events, and shows its kind, so an
 * event can be read without the call's record: after a restore, there may be none.
 */
public enum OperationKind {
    /** Authorise and capture. */
    PAYMENT("pay"),
    /** Authorise only. */
    AUTHORIZATION("aut"),
    CAPTURE("cap"),
    CANCEL("can"),
    REFUND("ref");

    /** All IDs are this long. */
    public static final int ID_LENGTH = 42;

    private static final Pattern ID = Pattern.compile("semel_[a-z]{3}_[0-9a-f]{32}");

    private final String prefix;

    OperationKind(String code) {
        this.prefix = "semel_" + code;
    }

    public String id(String... parts) {
        return Ids.derive(prefix, parts);
    }

    /** The kind of the operation with this ID, or empty if the text is no such ID. */
    public static Optional<OperationKind> ofId(String text) {
        return ID.matcher(text).matches()
                ? Stream.of(values())
                        .filter(kind -> text.startsWith(kind.prefix))
                        .findFirst()
                : Optional.empty();
    }

    public boolean makesPayment() {
        return this == PAYMENT || this == AUTHORIZATION;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
