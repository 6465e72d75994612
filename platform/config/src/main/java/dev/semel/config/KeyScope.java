package dev.semel.config;

import java.util.Locale;

/** What a merchant's API key may be used for. No scope includes another. */
public enum KeyScope {
    READ,
    PAY,
    REFUND;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
