package dev.semel.reconciliation.store;

import dev.semel.reconciliation.report.ReportSummary;
import dev.semel.reconciliation.store.CoveredPeriods.Period;
import java.time.Instant;
import java.util.List;

/** A run whose files are stored. Its comparison is the queue's items up to {@code lastItem}. */
public record ImportedRun(
        ReportSummary summary, long movements, Instant at, List<Period> periods, long firstItem, long lastItem) {}
