package dev.semel.common;

import java.time.Duration;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Lets a process's background loops rest while it has no work, and wakes them when work comes. That is only sound where
 * all work enters through this process, so nothing rests until {@link #allowRest} is called.
 */
public final class Activity {
    /** The longest pause of a resting loop. After {@link StallTimer#LIMIT} it would count as stuck. */
    public static final Duration REST = Duration.ofSeconds(30);

    /** Longer than the usual pause of each loop that looks for work. */
    private static final Duration QUIET_AFTER = Duration.ofSeconds(15);

    /** Whoever has work that is due within this time must keep the process awake. */
    public static final Duration HORIZON = REST.multipliedBy(2);

    public static final Activity OF_PROCESS = new Activity(System::nanoTime);

    private static final long PRECISION_NANOS = Duration.ofMillis(100).toNanos();

    private final LongSupplier nanoTime;
    private final Set<Runnable> resting = ConcurrentHashMap.newKeySet();
    private volatile boolean mayRest;
    private volatile long workedAt;

    Activity(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    public void allowRest() {
        workedAt = nanoTime.getAsLong();
        mayRest = true;
    }

    /** Says that there is work, or that it could come from elsewhere. Cheap enough for each request. */
    public void note() {
        long now = nanoTime.getAsLong();
        if (mayRest && now - workedAt > PRECISION_NANOS) {
            workedAt = now;
            for (Iterator<Runnable> each = resting.iterator(); each.hasNext(); ) {
                Runnable wake = each.next();
                each.remove();
                wake.run();
            }
        }
    }

    public boolean mayRest() {
        return mayRest;
    }

    public boolean isQuiet() {
        return mayRest && nanoTime.getAsLong() - workedAt > QUIET_AFTER.toNanos();
    }

    /** A loop's pause: its usual one, or a rest that {@code wake} ends. All rests end together, which costs the least. */
    Duration pause(Duration usual, Runnable wake) {
        if (usual.isZero() || usual.compareTo(REST) > 0 || !isQuiet()) {
            return usual;
        }
        resting.add(wake);
        // Asked again, because work that came just before the line above would wake nobody.
        return isQuiet()
                ? REST.minusNanos(Math.floorMod(nanoTime.getAsLong(), REST.toNanos()))
                        .plusMillis(1)
                : usual;
    }
}
