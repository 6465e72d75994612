package dev.semel.providers.report;

import dev.semel.sheets.SheetRow;

/** One kind of report, with the columns of one file. */
public interface ReportFormat {
    String name();

    Line read(SheetRow row);

    /** Of two files that hold one line, the one with the higher number describes it better. */
    default int detail() {
        return 0;
    }

    /** Whether the lines of a payout are always all there, with the payout or the balance carried over among them. */
    default boolean hasWholeBatches() {
        return false;
    }
}
