package dev.semel.server;

import dev.semel.common.Health;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How a process waits, as it starts, for something that it depends on. */
final class StartupRetry {
    private static final Logger LOG = LoggerFactory.getLogger(StartupRetry.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Lifecycle lifetime;
    private final Optional<Duration> limit;
    private volatile Health health = Health.waiting("Starting");

    private StartupRetry(Lifecycle lifetime, Optional<Duration> limit) {
        this.lifetime = lifetime;
        this.limit = limit;
    }

    /** For a service, whose parts start in any order. */
    static StartupRetry endless(Lifecycle lifetime) {
        return new StartupRetry(lifetime, Optional.empty());
    }

    /** For a person at a terminal, who wants to be told. */
    static StartupRetry upTo(Duration limit, Lifecycle lifetime) {
        return new StartupRetry(lifetime, Optional.of(limit));
    }

    /** What is being waited for. */
    Health health() {
        return health;
    }

    /** Returns once an attempt is up, and fails when one has halted. */
    void until(Supplier<Health> attempt) {
        long start = System.nanoTime();
        for (Health result = attempt.get(); !result.isUp(); result = attempt.get()) {
            if (result.state() == Health.State.HALTED
                    || (limit.isPresent()
                            && System.nanoTime() - start > limit.get().toNanos())) {
                throw new OperatorException(result.detail());
            }
            if (limit.isEmpty() && !result.equals(health)) {
                LOG.info("Waiting: {}", result.detail());
            }
            health = result;
            lifetime.checkNotStopping();
            Threads.sleep(PAUSE);
        }
        health = Health.waiting("Starting");
    }

    /** The work's result, once no outage is in its way. */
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
