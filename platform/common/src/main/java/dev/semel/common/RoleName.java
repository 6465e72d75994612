package dev.semel.common;

import java.util.Locale;

/** The parts that can run in processes of their own. */
public enum RoleName {
    INGEST,
    DEDUP,
    LEDGER,
    API,
    FORWARD;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
