package dev.semel.forwarder;

import dev.semel.common.Health;
import dev.semel.common.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that does one thing again and again, and waits out any failure. */
final class Loop {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

    interface Step extends AutoCloseable {
        /** Answers with how long to rest, unless woken. */
        Duration run();

        /** Drops what a failure may have made stale. */
        void reset();

        @Override
        void close();
    }

    private final Semaphore wakes = new Semaphore(0);
    private volatile Health health = Health.waiting("Starting");
    private volatile boolean stopping;
    private @Nullable Thread thread;

    void start(String name, Step step) {
        thread = Threads.start(name, () -> {
            try (step) {
                while (!stopping) {
                    rest(once(step));
                }
            } catch (RuntimeException e) {
                LOG.debug("Forwarding did not stop cleanly", e);
            }
        });
    }

    private Duration once(Step step) {
        try {
            Duration rest = step.run();
            health = Health.UP;
            return rest;
        } catch (RuntimeException e) {
            Health now = Health.after(e);
            if (!now.equals(health)) {
                LOG.warn("Events are not being forwarded: {}", now.detail());
            }
            LOG.debug("Forwarding stopped", e);
            health = now;
            step.reset();
            Threads.sleep(AFTER_FAILURE);
            return Duration.ZERO;
        }
    }

    private void rest(Duration atMost) {
        try {
            if (wakes.tryAcquire(atMost.toMillis(), TimeUnit.MILLISECONDS)) {
                wakes.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            stopping = true;
        }
    }

    void wake() {
        wakes.release();
    }

    Health health() {
        return health;
    }

    void stop() {
        stopping = true;
        wake();
    }

    void awaitEnd(Instant deadline) {
        if (thread != null) {
            Threads.join(
                    thread,
                    Duration.ofMillis(Math.max(
                            1, Duration.between(Instant.now(), deadline).toMillis())));
        }
    }
}
