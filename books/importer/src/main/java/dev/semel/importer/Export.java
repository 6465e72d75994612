package dev.semel.importer;

import java.time.Instant;

/**
 * Between which moments a file was exported.
 *
 * @param stated whether the operator said so. Otherwise only the file's dates and the time of the import are known.
 */
record Export(Instant from, Instant by, boolean stated) {
    Export notBefore(Instant dateInFile) {
        return dateInFile.isAfter(from) ? new Export(dateInFile.isAfter(by) ? by : dateInFile, by, stated) : this;
    }

    /** Whether what an earlier import knew of the moment can stand. */
    boolean allows(Export earlier) {
        return !stated || (!earlier.from.isBefore(from) && !earlier.by.isAfter(by));
    }
}
