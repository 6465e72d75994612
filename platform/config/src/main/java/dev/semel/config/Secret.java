package dev.semel.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/** Text that must not reach a log or an error, so it does not print itself. */
public final class Secret {
    private final String value;

    public Secret(String value) {
        this.value = value;
    }

    public String reveal() {
        return value;
    }

    /** Takes a time that depends on the length of {@code presented} alone. An empty secret matches nothing. */
    public boolean matches(String presented) {
        return !value.isEmpty() && MessageDigest.isEqual(presented.getBytes(UTF_8), value.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "[secret]";
    }
}
