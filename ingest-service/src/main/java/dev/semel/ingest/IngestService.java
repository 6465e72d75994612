package dev.semel.ingest;

import dev.semel.common.Health;
import dev.semel.common.Role;
import dev.semel.config.Address;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import dev.semel.web.Listener;
import dev.semel.web.Readiness;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Map;

/** The role that faces the providers. */
public final class IngestService implements Role {
    private final RawLog log;
    private final ActivityReporter reporter;
    private final SecretUsageRecovery recollection;
    private final Listener listener;

    public IngestService(Address address, Sources sources, Cluster cluster, MeterRegistry metrics, Clock clock) {
        IngestCounters tallies = new IngestCounters(sources, metrics);
        log = new RawLog(cluster);
        reporter = new ActivityReporter(cluster, tallies, clock);
        recollection = new SecretUsageRecovery(cluster, tallies);
        WebhookHandler intake = new WebhookHandler(sources, log, tallies, clock);
        listener =
                Listener.start(address, Topics.MAX_BODY_BYTES, new Readiness(() -> Map.of("ingest", health())), intake);
    }

    @Override
    public Health health() {
        return reporter.health();
    }

    @Override
    public void close() {
        listener.close();
        log.close();
        recollection.close();
        reporter.close();
    }
}
