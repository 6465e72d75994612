package dev.semel.providers.report;

import dev.semel.sheets.SheetRow;
import java.util.Optional;

/** One kind of report, with the columns of one file. */
public interface ReportFormat {
    String name();

    /** Whether the row only informs, and leaves the balance as it is. It is asked once for each row, in their order. */
    default boolean isMemo(SheetRow row) {
        return false;
    }

    Line read(SheetRow row);

    /** What the operator should know of any report of this kind. */
    default Optional<String> remark() {
        return Optional.empty();
    }

    /** Whether the lines of a payout are always all there, with the payout or the balance carried over among them. */
    default boolean hasWholeBatches() {
        return false;
    }
}
