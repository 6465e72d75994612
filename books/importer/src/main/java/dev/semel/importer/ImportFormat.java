package dev.semel.importer;

import dev.semel.providers.source.Source;
import dev.semel.sheets.Header;
import dev.semel.sheets.Sheet;
import dev.semel.sheets.SheetRow;
import java.util.List;
import java.util.Optional;

/** One layout of a file of payments. */
interface ImportFormat {
    String name();

    /** Empty for an attempt that moved no money and never will. A bad row is refused by its line. */
    Optional<OldPayment> read(SheetRow row);

    /** What the operator should know of this file, once its rows have been read. */
    List<String> notes();

    static ImportFormat of(Sheet sheet, Source source, ImportRequest request) {
        Header header = sheet.header();
        if (header.has("provider_id")) {
            return new OwnColumns(sheet, source, request);
        }
        if (!header.has(StripeExport.CREATED.toArray(String[]::new))) {
            throw header.problem(
                    "the header has neither Semel's column provider_id, nor the Created date (UTC) of Stripe's payments export");
        }
        if (!source.provider().equals(StripeExport.PROVIDER)) {
            throw header.problem("this is an export of Stripe's, and %s is a source of %s"
                    .formatted(source.name(), source.provider()));
        }
        return new StripeExport(sheet, source, request);
    }
}
