package dev.semel.providers.api;

import dev.semel.common.Threads;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Spaces calls evenly, across threads. */
final class Pace {
    private final long gapNanos;
    private final AtomicLong next = new AtomicLong(System.nanoTime());

    Pace(int perSecond) {
        gapNanos = TimeUnit.SECONDS.toNanos(1) / perSecond;
    }

    void await() {
        long now = System.nanoTime();
        long turn = next.updateAndGet(free -> (free - now > 0 ? free : now) + gapNanos) - gapNanos;
        Threads.sleep(Duration.ofNanos(turn - now));
    }
}
