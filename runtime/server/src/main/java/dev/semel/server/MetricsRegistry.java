package dev.semel.server;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.stream.DoubleStream;

/** A process's registry, in which every timer is a histogram with the same few buckets. */
final class MetricsRegistry {
    private static final double[] BUCKET_NANOS = DoubleStream.of(
                    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 3_600, 86_400)
            .map(seconds -> seconds * 1e9)
            .toArray();

    private MetricsRegistry() {}

    static PrometheusMeterRegistry registry() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        registry.config().meterFilter(new MeterFilter() {
            @Override
            public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig given) {
                return DistributionStatisticConfig.builder()
                        .serviceLevelObjectives(BUCKET_NANOS)
                        .build()
                        .merge(given);
            }
        });
        new JvmMemoryMetrics().bindTo(registry);
        return registry;
    }
}
