package dev.semel.core;

import java.time.Instant;

/** The earlier and the later of two instants. */
final class Instants {
    private Instants() {}

    static Instant min(Instant first, Instant second) {
        return first.isBefore(second) ? first : second;
    }

    static Instant max(Instant first, Instant second) {
        return first.isAfter(second) ? first : second;
    }
}
