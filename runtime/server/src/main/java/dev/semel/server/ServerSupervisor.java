package dev.semel.server;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.OperatorException;
import dev.semel.embedded.EmbeddedException;
import dev.semel.embedded.EmbeddedServer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts an embedded server again when it dies, and gives up on one that keeps dying. */
final class ServerSupervisor implements BackgroundLoop.Step {
    private static final Logger LOG = LoggerFactory.getLogger(ServerSupervisor.class);

    static final int MOST_RESTARTS = 10;

    /** A server that has run for this long has recovered, and its count of restarts begins again. */
    static final Duration RECOVERED_AFTER = Duration.ofMinutes(1);

    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(500);

    private final String name;
    private final EmbeddedServer server;
    private final Consumer<OperatorException> giveUp;
    private final LongSupplier nanoTime;
    private final Counter counter;
    private int restarts;
    private long restartedAt;
    private Optional<String> startFailure = Optional.empty();

    ServerSupervisor(
            String name,
            EmbeddedServer server,
            Consumer<OperatorException> giveUp,
            MeterRegistry metrics,
            LongSupplier nanoTime) {
        this.name = name;
        this.server = server;
        this.giveUp = giveUp;
        this.nanoTime = nanoTime;
        this.counter = metrics.counter("semel.embedded.restarts", "server", name.toLowerCase(Locale.ROOT));
    }

    static BackgroundLoop watch(String name, EmbeddedServer server, Lifecycle lifecycle, MeterRegistry metrics) {
        return new BackgroundLoop("supervisor", "The embedded " + name + " could not be checked", BETWEEN_CHECKS)
                .withoutRest()
                .start(new ServerSupervisor(name, server, lifecycle::fail, metrics, System::nanoTime));
    }

    @Override
    public Duration run() {
        Optional<String> failure = server.failure();
        if (failure.isEmpty()) {
            if (nanoTime.getAsLong() - restartedAt > RECOVERED_AFTER.toNanos()) {
                restarts = 0;
            }
            return Activity.OF_PROCESS.isQuiet() ? BETWEEN_CHECKS.multipliedBy(4) : BETWEEN_CHECKS;
        }
        Activity.OF_PROCESS.note();
        String cause = startFailure.orElse(failure.get());
        if (restarts == MOST_RESTARTS) {
            giveUp.accept(new OperatorException("The embedded %s is still down after %d restarts, so Semel stops: %s"
                    .formatted(name, restarts, cause)));
            return RECOVERED_AFTER;
        }
        restarts++;
        counter.increment();
        LOG.error("The embedded {} is down, and is started again ({} of {}): {}", name, restarts, MOST_RESTARTS, cause);
        try {
            server.restart();
            startFailure = Optional.empty();
            restartedAt = nanoTime.getAsLong();
            LOG.warn("The embedded {} is running again", name);
            return BETWEEN_CHECKS;
        } catch (EmbeddedException e) {
            startFailure = Optional.of(String.valueOf(e.getMessage()));
            return Duration.ofSeconds(2L * restarts);
        }
    }
}
