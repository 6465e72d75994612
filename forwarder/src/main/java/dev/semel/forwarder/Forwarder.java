package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.ProgressWatch;
import dev.semel.common.Role;
import dev.semel.ledger.Books;
import dev.semel.topics.Cluster;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;

/**
 * The role that delivers clean events to the sources' own handlers, and payment changes to the merchants' webhooks.
 * Its health is that of Kafka and PostgreSQL: a
 * handler that is down must not take Semel out of service.
 */
public final class Forwarder implements Role {
    private static final String STOPPED = "Events are not being forwarded";
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration CLOSING = Duration.ofSeconds(15);

    private final List<BackgroundLoop> loops = new ArrayList<>();
    private final Admin admin;
    private final ProgressWatch watch;

    /** {@code instance} is a name that outlives restarts, so that a killed process need not wait for its own lease. */
    public Forwarder(Cluster cluster, String instance, Books books, Handlers handlers, MeterRegistry metrics) {
        Dispatcher.Context context = new Dispatcher.Context(cluster, books, handlers, instance, metrics);
        Map<String, BackgroundLoop> bySource = new HashMap<>();
        for (Handler handler : handlers.all()) {
            BackgroundLoop loop =
                    new BackgroundLoop("forward-" + handler.source(), STOPPED, AFTER_FAILURE).withoutRest();
            loop.start(new Dispatcher(context, handler, loop::wake));
            bySource.put(handler.source(), loop);
        }
        loops.addAll(bySource.values());
        Consumer<Handler> wake =
                handler -> requireNonNull(bySource.get(handler.source())).wake();
        for (String topic : handlers.topics(cluster.topics())) {
            loops.add(new BackgroundLoop("forward", STOPPED, AFTER_FAILURE)
                    .start(new QueueFeeder(cluster, topic, books, handlers, wake)));
        }
        admin = cluster.admin();
        ForwardProgress progress = new ForwardProgress(cluster, admin, books, handlers, System::nanoTime);
        watch = new ProgressWatch("forward", () -> progress.observe().health(worst(BackgroundLoop::recentFailure)));
    }

    @Override
    public Health health() {
        return worst(BackgroundLoop::health).and(watch.health());
    }

    private Health worst(Function<BackgroundLoop, Health> of) {
        return loops.stream().map(of).reduce(Health.UP, Health::and);
    }

    @Override
    public void close() {
        watch.close();
        admin.close(Duration.ZERO);
        Instant deadline = SenderClock.monotonic().plus(CLOSING);
        loops.forEach(BackgroundLoop::stop);
        loops.forEach(loop -> loop.close(Duration.between(SenderClock.monotonic(), deadline)));
    }
}
