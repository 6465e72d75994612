package dev.semel.server;

import dev.semel.common.Health;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits at start-up for Kafka or the database. */
final class StartupRetry {
    private static final Logger LOG = LoggerFactory.getLogger(StartupRetry.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Lifecycle lifecycle;
    private final @Nullable Duration limit;
    private volatile Health health = Health.waiting("Starting");

    private StartupRetry(Lifecycle lifecycle, @Nullable Duration limit) {
        this.lifecycle = lifecycle;
        this.limit = limit;
    }

    /** For a service, whose parts start in any order. */
    static StartupRetry endless(Lifecycle lifecycle) {
        return new StartupRetry(lifecycle, null);
    }

    /** For a person at a terminal, who would rather see an error than wait. */
    static StartupRetry upTo(Duration limit, Lifecycle lifecycle) {
        return new StartupRetry(lifecycle, limit);
    }

    /** What is being waited for. */
    Health health() {
        return health;
    }

    /** Repeats the attempt until it reports UP. Throws if it reports HALTED, or the time is up. */
    void until(Supplier<Health> attempt) {
        long start = System.nanoTime();
        for (Health result = attempt.get(); !result.isUp(); result = attempt.get()) {
            boolean timeIsUp = limit != null && System.nanoTime() - start > limit.toNanos();
            if (result.state() == Health.State.HALTED || timeIsUp) {
                throw new OperatorException(result.detail());
            }
            if (limit == null && !result.equals(health)) {
                LOG.info("Waiting: {}", result.detail());
            }
            health = result;
            lifecycle.checkNotStopping();
            Threads.sleep(PAUSE);
        }
        health = Health.waiting("Starting");
    }

    /** Repeats the work until it does not fail with an outage. */
    <T> T get(Supplier<T> work) {
        List<T> result = new ArrayList<>();
        until(() -> {
            try {
                result.add(work.get());
                return Health.UP;
            } catch (OutageException e) {
                return Health.after(e);
            }
        });
        return result.get(0);
    }
}
