package dev.semel.importer;

import dev.semel.common.BadInputException;
import dev.semel.providers.imports.ImportFormat;
import dev.semel.providers.imports.ImportedPayment;
import dev.semel.providers.source.Providers;
import dev.semel.providers.source.Source;
import dev.semel.sheets.Sheet;
import dev.semel.sheets.SheetRow;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A file of payments in which every row has been found good. */
public final class PaymentFile {
    private static final int MOST_ROWS = 1_000_000;
    private static final int PROBLEMS_SHOWN = 20;
    /** For a provider's clock that runs ahead, and an export that took a moment. */
    private static final Duration LEEWAY = Duration.ofMinutes(1);

    /**
     * How many rows the file has.
     *
     * @param withoutMoney attempts that failed or were cancelled
     * @param repeated rows that say the same as an earlier one
     */
    public record Rows(long all, long withoutMoney, long repeated) {}

    private final Sheet sheet;
    private final ImportFormat format;
    private final BitSet usedLines = new BitSet();
    private final List<String> problems = new ArrayList<>();
    private ExportWindow export;
    private long rows;
    private long withoutMoney;
    private long badRows;

    private PaymentFile(Sheet sheet, ImportFormat format, ExportWindow export) {
        this.sheet = sheet;
        this.format = format;
        this.export = export;
    }

    /** Reads it through once, so that a bad row stops the import before anything is booked. */
    static PaymentFile check(Path content, Source source, ImportRequest request, Instant now, Runnable onRow) {
        List<String> columns = new ArrayList<>(OwnColumns.COLUMNS);
        Providers.all().forEach(provider -> columns.addAll(provider.dashboard().exportColumns()));
        Sheet sheet = Sheet.open(request.file().name(), content, columns, request.spelling());
        PaymentFile file = new PaymentFile(sheet, formatOf(sheet, source, request), request.export(now));
        SeenIds names = new SeenIds();
        sheet.forEach(row -> {
            onRow.run();
            if (!row.isTotal()) {
                file.check(row, names);
            }
        });
        if (file.badRows > 0) {
            String more = file.badRows > PROBLEMS_SHOWN
                    ? "\n%d more rows are bad.".formatted(file.badRows - PROBLEMS_SHOWN)
                    : "";
            throw new BadInputException(String.join("\n", file.problems) + more + "\nNothing was imported.");
        }
        if (file.rows == 0) {
            throw sheet.header().problem("there are no rows below the header");
        }
        return file;
    }

    private static ImportFormat formatOf(Sheet sheet, Source source, ImportRequest request) {
        if (sheet.header().has("provider_id")) {
            return new OwnColumns(sheet, source, request);
        }
        return Providers.all().stream()
                .flatMap(provider -> provider.dashboard().export(sheet, request.optionsFor(source)).stream())
                .findFirst()
                .orElseThrow(
                        () -> sheet.header()
                                .problem(
                                        "the header has neither Semel's column provider_id, nor the Created date (UTC) of Stripe's payments export"));
    }

    private void check(SheetRow row, SeenIds names) {
        if (++rows > MOST_ROWS) {
            throw row.problem("a file may have up to %d rows. Split it".formatted(MOST_ROWS));
        }
        try {
            format.read(row).ifPresentOrElse(payment -> take(row, payment, names), () -> withoutMoney++);
        } catch (BadInputException e) {
            if (++badRows <= PROBLEMS_SHOWN) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
    }

    private void take(SheetRow row, ImportedPayment payment, SeenIds names) {
        if (payment.lastDate().isAfter(export.by().plus(LEEWAY))) {
            throw row.problem("its date %s is %s. Check --time-zone and --date-order"
                    .formatted(payment.lastDate(), export.stated() ? "later than --as-of" : "in the future"));
        }
        export = export.notBefore(payment.lastDate());
        usedLines.set(Math.toIntExact(row.line()), names.areNew(row, payment));
    }

    ImportFormat format() {
        return format;
    }

    ExportWindow export() {
        return export;
    }

    long payments() {
        return usedLines.cardinality();
    }

    Rows rows() {
        return new Rows(rows, withoutMoney, rows - withoutMoney - payments());
    }

    /** Passes on each payment once, in the file's order. */
    void inBatches(long skip, int size, Consumer<List<ImportedPayment>> reader) {
        List<ImportedPayment> batch = new ArrayList<>();
        AtomicLong seen = new AtomicLong();
        sheet.forEach(row -> {
            if (usedLines.get(Math.toIntExact(row.line())) && seen.incrementAndGet() > skip) {
                batch.add(format.read(row).orElseThrow());
            }
            if (batch.size() == size) {
                reader.accept(List.copyOf(batch));
                batch.clear();
            }
        });
        if (!batch.isEmpty()) {
            reader.accept(batch);
        }
    }
}
