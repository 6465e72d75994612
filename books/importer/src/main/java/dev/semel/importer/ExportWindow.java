package dev.semel.importer;

import java.time.Instant;

/**
 * Between which moments a file was exported.
 *
 * @param stated whether the operator said so. Otherwise only the file's dates and the time of the import are known.
 */
record ExportWindow(Instant from, Instant by, boolean stated) {
    ExportWindow notBefore(Instant dateInFile) {
        return dateInFile.isAfter(from) ? new ExportWindow(dateInFile.isAfter(by) ? by : dateInFile, by, stated) : this;
    }

    /** Whether an earlier import's window fits within this one, and so can be kept. */
    boolean allows(ExportWindow earlier) {
        return !stated || (!earlier.from.isBefore(from) && !earlier.by.isAfter(by));
    }
}
