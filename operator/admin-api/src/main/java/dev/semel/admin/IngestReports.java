package dev.semel.admin;

import dev.semel.config.ReloadState;
import dev.semel.providers.source.Sources;
import dev.semel.topics.IngestActivity;
import dev.semel.topics.IngestActivity.SourceActivity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the ingest instances report about themselves. */
final class IngestReports {
    private static final int MAX_REFUSALS = 50;

    private IngestReports() {}

    /** The sources of this process first, then any that only ingest knows of. */
    static List<SourceActivity> bySource(Sources sources, Collection<IngestActivity> instances) {
        Map<String, List<SourceActivity>> reports = new LinkedHashMap<>();
        sources.all().forEach(source -> reports.put(source.name(), new ArrayList<>()));
        instances.forEach(instance -> instance.sources()
                .forEach(counts -> reports.computeIfAbsent(counts.source(), name -> new ArrayList<>())
                        .add(counts)));
        return reports.entrySet().stream()
                .map(source -> sum(source.getKey(), source.getValue()))
                .toList();
    }

    /** The reload state of this process and every ingest instance together, as each reads the configuration file itself. */
    static ReloadState configuration(Sources sources, Collection<IngestActivity> instances) {
        return instances.stream().map(IngestActivity::configuration).reduce(sources.state(), ReloadState::and);
    }

    private static SourceActivity sum(String source, List<SourceActivity> reports) {
        Map<String, Long> refused = new TreeMap<>();
        Map<String, IngestActivity.SecretUse> secrets = new LinkedHashMap<>();
        Instant lastAccepted = null;
        for (SourceActivity report : reports) {
            report.refused().forEach((reason, count) -> refused.merge(reason, count, Long::sum));
            report.secrets()
                    .forEach(use -> secrets.merge(String.valueOf(use.id()), use, IngestActivity.SecretUse::and));
            lastAccepted = IngestActivity.latest(lastAccepted, report.lastAcceptedAt());
        }
        return new SourceActivity(
                source,
                reports.stream().mapToLong(SourceActivity::accepted).sum(),
                refused,
                reports.stream().mapToLong(SourceActivity::unavailable).sum(),
                lastAccepted,
                secrets.values().stream()
                        .map(IngestActivity.SecretUse::withoutId)
                        .toList(),
                reports.stream()
                        .flatMap(report -> report.recentRefusals().stream())
                        .sorted(IngestActivity.RecentRefusal.NEWEST_FIRST)
                        .limit(MAX_REFUSALS)
                        .toList());
    }
}
