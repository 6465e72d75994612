package dev.semel.reconciliation.report;

import dev.semel.common.BadInputException;
import dev.semel.providers.report.Line;
import dev.semel.providers.report.MappedReport;
import dev.semel.providers.report.ReportFormat;
import dev.semel.providers.report.ReportMapping;
import dev.semel.providers.report.ReportSettings;
import dev.semel.providers.source.Providers;
import dev.semel.sheets.Header;
import dev.semel.sheets.Sheet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A settlement report whose kind is known. Whatever is wrong with it is a {@link BadInputException}. */
public record Report(Sheet sheet, ReportFormat format) implements LineFeed {
    private static final int LONGEST_TYPE = 100;

    public static Report open(String name, Path content, ReportSettings settings) {
        List<String> expected = new ArrayList<>();
        Providers.all().forEach(provider -> expected.addAll(provider.dashboard().reportColumns()));
        settings.mapping().ifPresent(mapping -> expected.addAll(mapping.columnNames()));
        Sheet sheet = Sheet.open(name, content, expected, settings.spelling());
        return new Report(sheet, formatOf(sheet, settings));
    }

    private static ReportFormat formatOf(Sheet sheet, ReportSettings settings) {
        Header header = sheet.header();
        Optional<ReportMapping> mapping = settings.mapping();
        if (mapping.isPresent() && mapping.get().columnNames().stream().allMatch(header::has)) {
            return new MappedReport(sheet, mapping.get(), settings);
        }
        return Providers.all().stream()
                .flatMap(provider -> provider.dashboard().report(sheet, settings).stream())
                .findFirst()
                // This names the first of the mapping's columns that is missing.
                .orElseGet(() -> new MappedReport(sheet, mapping.orElseThrow(() -> unknown(header)), settings));
    }

    private static BadInputException unknown(Header header) {
        return header.problem(
                "no header of a known report was found, and so no column that identifies a payment. Export Adyen's Settlement details report, Stripe's itemized balance or payout report or PayPal's activity download, or describe the columns under report.columns in the source's settings");
    }

    @Override
    public String name() {
        return sheet.name();
    }

    @Override
    public String formatName() {
        return format.name();
    }

    @Override
    public String layout() {
        return format.name()
                + sheet.header().names().stream().map(Header::key).sorted().toList();
    }

    @Override
    public boolean hasWholeBatches() {
        return format.hasWholeBatches();
    }

    @Override
    public void forEach(Consumer<Line> lines, Consumer<String> notes) {
        format.remark().ifPresent(remark -> notes.accept(name() + ": " + remark));
        AtomicLong memos = new AtomicLong();
        sheet.forEach(row -> {
            if (row.isTotal()) {
                notes.accept("%s, line %d is a row of totals, and is not counted".formatted(name(), row.line()));
                return;
            }
            if (format.isMemo(row)) {
                memos.incrementAndGet();
                return;
            }
            Line line = format.read(row);
            if (line.type().length() > LONGEST_TYPE) {
                throw row.problem("the row's type is longer than %d characters".formatted(LONGEST_TYPE));
            }
            lines.accept(line);
        });
        if (memos.get() > 0) {
            notes.accept("%s: rows that do not change the balance are not counted: %,d".formatted(name(), memos.get()));
        }
    }
}
