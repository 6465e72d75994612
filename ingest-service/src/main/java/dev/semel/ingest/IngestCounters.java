package dev.semel.ingest;

import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.topics.IngestActivity;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each source's counters. They are made at the start, so that its metrics exist before its first request. */
final class IngestCounters {
    /** Anyone can cause refusals, so they must not be able to swell a report. */
    private static final int MOST_REFUSALS = 200;

    private final Map<String, SourceCounters> bySource = new ConcurrentHashMap<>();
    private final Sources sources;
    private final MeterRegistry metrics;

    IngestCounters(Sources sources, MeterRegistry metrics) {
        this.sources = sources;
        this.metrics = metrics;
        sources.all().forEach(this::of);
    }

    SourceCounters of(Source source) {
        return bySource.computeIfAbsent(source.name(), name -> new SourceCounters(name, metrics));
    }

    void learn(IngestActivity report) {
        report.sources()
                .forEach(counts -> sources.named(counts.source())
                        .ifPresent(source -> of(source).learn(counts)));
    }

    List<IngestActivity.SourceActivity> snapshot(Instant now) {
        Collection<Source> all = sources.all();
        int share = Math.max(1, MOST_REFUSALS / all.size());
        return all.stream()
                .map(source -> of(source).snapshot(source.secrets(), share, now))
                .toList();
    }
}
