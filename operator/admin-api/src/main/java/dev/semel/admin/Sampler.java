package dev.semel.admin;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Samples some gauges in the background, so that a scrape never waits. While the sampling fails or hangs they are NaN,
 * and {@code semel_sampler_up} is 0.
 */
public final class Sampler implements AutoCloseable {
    /** How much later than its period a sample may be before the one before it is too old. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** The values of one run. A gauge that a run leaves out is removed. */
    public static final class Sample {
        private final Map<Series, Long> values = new HashMap<>();

        public void set(long value, String name, String... tags) {
            values.put(new Series(name, Tags.of(tags)), value);
        }

        public void set(boolean value, String name, String... tags) {
            set(value ? 1 : 0, name, tags);
        }
    }

    private record Series(String name, Tags tags) {}

    /** {@code rest} is how much longer the next sample may take, because the process may rest. */
    private record Taken(Map<Series, Long> values, long at, Duration rest) {}

    private final Map<Series, Gauge> gauges = new HashMap<>();
    private final MeterRegistry metrics;
    private final Duration lifetime;
    private final LongSupplier nanoTime;
    private final BackgroundLoop loop;
    private volatile @Nullable Taken latest;

    public Sampler(String name, Duration period, MeterRegistry metrics, Consumer<Sample> sampling) {
        this(name, period, metrics, sampling, System::nanoTime);
    }

    Sampler(String name, Duration period, MeterRegistry metrics, Consumer<Sample> sampling, LongSupplier nanoTime) {
        this.metrics = metrics;
        this.lifetime = period.plus(GRACE);
        this.nanoTime = nanoTime;
        Gauge.builder("semel.sampler.up", () -> current().isPresent() ? 1 : 0)
                .tag("sampler", name)
                .register(metrics);
        this.loop = BackgroundLoop.every(period, name + "-gauges", () -> take(sampling));
    }

    private void take(Consumer<Sample> sampling) {
        Sample sample = new Sample();
        try {
            sampling.accept(sample);
        } catch (RuntimeException e) {
            latest = null;
            throw e;
        }
        latest = new Taken(
                sample.values, nanoTime.getAsLong(), Activity.OF_PROCESS.mayRest() ? Activity.REST : Duration.ZERO);
        for (Series series : List.copyOf(gauges.keySet())) {
            if (!sample.values.containsKey(series)) {
                metrics.remove(requireNonNull(gauges.remove(series)));
            }
        }
        sample.values.keySet().forEach(series -> gauges.computeIfAbsent(series, this::register));
    }

    private Gauge register(Series series) {
        return Gauge.builder(
                        series.name(),
                        () -> current()
                                .map(taken -> taken.values().get(series))
                                .map(Long::doubleValue)
                                .orElse(Double.NaN))
                .tags(series.tags())
                .register(metrics);
    }

    private Optional<Taken> current() {
        return Optional.ofNullable(latest)
                .filter(taken -> nanoTime.getAsLong() - taken.at()
                        < lifetime.plus(taken.rest()).toNanos());
    }

    @Override
    public void close() {
        loop.close(Duration.ZERO);
    }
}
