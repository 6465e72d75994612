package dev.semel.forwarder;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One handler's metrics. */
final class HandlerMetrics {
    private static final Duration BETWEEN_COUNTS = Duration.ofSeconds(5);
    /** An older count is not shown as the current one. */
    private static final Duration STALE = Duration.ofSeconds(30);

    private final Clock clock;
    private final Counter delivered;
    private final Counter failed;
    private final Counter givenUp;
    private final Timer duration;
    private volatile @Nullable HandlerStatus status;
    private volatile Instant countedAt = Instant.MIN;

    HandlerMetrics(MeterRegistry registry, String source, Clock clock) {
        this.clock = clock;
        delivered = registry.counter("semel.forward.attempts", "source", source, "outcome", "delivered");
        failed = registry.counter("semel.forward.attempts", "source", source, "outcome", "failed");
        givenUp = registry.counter("semel.forward.given.up", "source", source);
        duration = registry.timer("semel.forward.request", "source", source);
        Map<String, ToLongFunction<HandlerStatus>> gauges = Map.of(
                "semel.forward.backlog",
                HandlerStatus::backlog,
                "semel.forward.oldest.seconds",
                this::secondsWaited,
                "semel.forward.paused",
                known -> known.paused() ? 1 : 0,
                "semel.forward.held",
                known -> known.heldSince() != null ? 1 : 0,
                "semel.forward.down",
                known -> known.down() ? 1 : 0);
        gauges.forEach((name, value) -> Gauge.builder(name, () -> {
                    HandlerStatus known = status;
                    return known == null || isOlderThan(STALE) ? Double.NaN : (double) value.applyAsLong(known);
                })
                .tag("source", source)
                .register(registry));
    }

    private long secondsWaited(HandlerStatus known) {
        Instant oldest = known.oldestWaiting();
        return oldest == null
                ? 0
                : Math.max(0, Duration.between(oldest, clock.instant()).toSeconds());
    }

    private boolean isOlderThan(Duration age) {
        return SenderClock.monotonic().isAfter(countedAt.plus(age));
    }

    /** Counting a long backlog takes a while, so it is not done at every chance. */
    void refresh(Supplier<HandlerStatus> count) {
        if (isOlderThan(BETWEEN_COUNTS)) {
            status = count.get();
            countedAt = SenderClock.monotonic();
        }
    }

    /** As of the last count. */
    boolean hasEmptyQueue() {
        HandlerStatus known = status;
        return known != null && known.backlog() == 0;
    }

    void note(DeliveryOutcome outcome) {
        (outcome.delivered() ? delivered : failed).increment();
        if (outcome.sent()) {
            duration.record(Duration.ofMillis(outcome.attempt().millis()));
        }
    }

    void gaveUp(int events) {
        givenUp.increment(events);
    }
}
