package dev.semel.providers.paypal;

import dev.semel.providers.adapter.Dashboard;
import dev.semel.providers.report.ReportFormat;
import dev.semel.providers.report.ReportSettings;
import dev.semel.sheets.Header;
import dev.semel.sheets.Sheet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells PayPal's activity download and monthly statement from other files. */
final class PayPalDashboard implements Dashboard {
    @Override
    public List<String> reportColumns() {
        return Stream.of(PayPalColumn.TRANSACTION, PayPalColumn.PARENT, PayPalColumn.GROSS, PayPalColumn.IMPACT)
                .flatMap(column -> Stream.of(column.names()))
                .toList();
    }

    @Override
    public Optional<ReportFormat> report(Sheet sheet, ReportSettings settings) {
        Header header = sheet.header();
        boolean expected =
                settings.provider().equals("paypal") && settings.mapping().isEmpty();
        if (!PayPalColumn.PARENT.isIn(header) && !(expected && PayPalColumn.TRANSACTION.isIn(header))) {
            return Optional.empty();
        }
        settings.requireProvider(header, "paypal", "a PayPal");
        return Optional.of(new PayPalReport(sheet, settings));
    }

    @Override
    public boolean idsAreGlobal() {
        return true;
    }
}
