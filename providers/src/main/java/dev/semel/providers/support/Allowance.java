package dev.semel.providers.support;

import java.time.Duration;
import java.time.Instant;

/** Allows so many of something in each period, all at once or spread out, and never waits. */
public final class Allowance {
    private final Duration period;
    private final Duration each;

    /** When all that was taken will have been earned back. */
    private Instant restoredAt = Instant.MIN;

    public Allowance(int times, Duration period) {
        this.period = period;
        this.each = period.dividedBy(times);
    }

    public synchronized boolean take(Instant now) {
        Instant limit = now.plus(period);
        // A clock that steps back must not use up more than one period.
        Instant from = restoredAt.isBefore(now) ? now : restoredAt.isAfter(limit) ? limit : restoredAt;
        boolean allowed = !from.plus(each).isAfter(limit);
        restoredAt = allowed ? from.plus(each) : from;
        return allowed;
    }
}
