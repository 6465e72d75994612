package dev.semel.config;

import java.util.Locale;

/** Whether money is real. */
public enum Mode {
    TEST,
    LIVE;

    public static Mode of(boolean live) {
        return live ? LIVE : TEST;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
