package dev.semel.reconciliation.report;

import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.report.ReportSettings;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.sheets.Spelling;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** Each source's settings for its settlement reports. */
public final class SourceReports {
    private static final Duration DEFAULT_GRACE = Duration.ofDays(7);

    private final Map<String, ReportSettings> bySource = new HashMap<>();
    private final Map<String, Duration> graceByAccount = new HashMap<>();

    private SourceReports() {}

    public static SourceReports read(Section root, Sources sources) {
        SourceReports reports = new SourceReports();
        for (Source source : sources.all()) {
            Section section = root.section("sources").section(source.name()).section("report");
            reports.bySource.put(source.name(), ReportSettings.read(source.provider(), section));
            section.optional("grace", Values::duration)
                    .ifPresent(grace -> reports.graceByAccount.merge(
                            source.account(), grace, BinaryOperator.maxBy(Comparator.naturalOrder())));
        }
        return reports;
    }

    /** A source that was added since the start has no settings of its own yet. */
    public ReportSettings of(Source source) {
        return bySource.getOrDefault(
                source.name(), new ReportSettings(source.provider(), null, Spelling.UNSTATED, Optional.empty()));
    }

    /** How long after a movement its report may take to be imported. */
    public Duration grace(String account) {
        return graceByAccount.getOrDefault(account, DEFAULT_GRACE);
    }
}
