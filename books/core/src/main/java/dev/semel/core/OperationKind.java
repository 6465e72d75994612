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
    REFUND("ref"),
    /** Hand the result of a shopper's step to the provider. */
    DETAILS("det");

    /** All IDs are this long. */
    public static final int ID_LENGTH = 42;

    private static final Pattern ID = Pattern.compile("semel_[a-z]{3}_[0-9a-f]{32}");
    private static final String CHECKOUT_PAYMENT = "semel_chp";
    private static final String CHECKOUT_AUTHORIZATION = "semel_cha";

    private final String prefix;

    OperationKind(String code) {
        this.prefix = "semel_" + code;
    }

    public String id(String... parts) {
        return Ids.derive(prefix, parts);
    }

    /** The ID of a checkout: a payment or an authorisation that the shopper's browser finishes. */
    public String checkoutId(String... parts) {
        if (!makesPayment()) {
            throw new IllegalStateException("A " + this + " is no checkout");
        }
        return Ids.derive(this == PAYMENT ? CHECKOUT_PAYMENT : CHECKOUT_AUTHORIZATION, parts);
    }

    public static boolean isCheckout(String id) {
        return id.startsWith(CHECKOUT_PAYMENT) || id.startsWith(CHECKOUT_AUTHORIZATION);
    }

    /** The kind of the operation with this ID, or empty if the text is no such ID. */
    public static Optional<OperationKind> ofId(String text) {
        if (!ID.matcher(text).matches()) {
            return Optional.empty();
        }
        if (isCheckout(text)) {
            return Optional.of(text.startsWith(CHECKOUT_PAYMENT) ? PAYMENT : AUTHORIZATION);
        }
        return Stream.of(values()).filter(kind -> text.startsWith(kind.prefix)).findFirst();
    }

    public boolean makesPayment() {
        return this == PAYMENT || this == AUTHORIZATION;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
