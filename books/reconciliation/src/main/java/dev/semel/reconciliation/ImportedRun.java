package dev.semel.reconciliation;

import dev.semel.reconciliation.Periods.Period;
import java.time.Instant;
import java.util.List;

/** A run whose files are stored. Its comparison is the queue's items up to {@code lastItem}. */
public record ImportedRun(
        Summary summary, long movements, Instant at, List<Period> periods, long firstItem, long lastItem) {}
