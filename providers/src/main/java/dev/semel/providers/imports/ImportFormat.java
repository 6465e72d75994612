package dev.semel.providers.imports;

import dev.semel.sheets.SheetRow;
import java.util.List;
import java.util.Optional;

/** One layout of a file of payments. */
public interface ImportFormat {
    String name();

    /** Empty for an attempt that moved no money and never will. A bad row is refused by its line. */
    Optional<ImportedPayment> read(SheetRow row);

    /** What the operator should know of this file, once its rows have been read. */
    List<String> notes();
}
