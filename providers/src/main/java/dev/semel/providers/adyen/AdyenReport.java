package dev.semel.providers.adyen;

import dev.semel.core.Ids;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.Subject.Link;
import dev.semel.providers.report.Line;
import dev.semel.providers.report.Line.Names;
import dev.semel.providers.report.Line.Settlement;
import dev.semel.providers.report.LineKind;
import dev.semel.providers.report.ReportFormat;
import dev.semel.providers.report.ReportSettings;
import dev.semel.providers.support.Texts;
import dev.semel.sheets.AmountParser;
import dev.semel.sheets.Column;
import dev.semel.sheets.DateParser;
import dev.semel.sheets.Header;
import dev.semel.sheets.Sheet;
import dev.semel.sheets.SheetReader;
import dev.semel.sheets.SheetRow;
import dev.semel.sheets.ZoneNames;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adyen's Settlement details report. */
final class AdyenReport extends SheetReader implements ReportFormat {
    static final List<String> COLUMNS = List.of(
            "Merchant Account",
            "Psp Reference",
            "Creation Date",
            "Type",
            "Record Type",
            "Gross Currency",
            "Gross Credit (GC)",
            "Net Currency",
            "Net Credit (NC)",
            "Batch Number");

    private static final Map<String, LineKind> KINDS = LineKind.byType(Map.of(
            LineKind.CAPTURE, "Settled",
            LineKind.CAPTURE_REVERSAL, "CaptureFailed SettledReversed",
            LineKind.REFUND, "Refunded",
            LineKind.REFUND_REVERSAL, "RefundedReversed RefundFailed",
            LineKind.CHARGEBACK, "Chargeback SecondChargeback",
            LineKind.CHARGEBACK_REVERSAL, "ChargebackReversed",
            LineKind.FEE, "Fee InvoiceDeduction MiscCosts PaymentCost",
            LineKind.PAYOUT, "MerchantPayout",
            LineKind.ADJUSTMENT, "DepositCorrection ReserveAdjustment Balancetransfer"));
    private static final Map<String, Integer> DISPUTE_STEPS =
            Map.of("chargeback", 2, "chargebackreversed", 3, "secondchargeback", 5);
    /** What a spreadsheet adds to a whole number: grouping, and zeros after the decimal mark. */
    private static final Pattern FORMATTING = Pattern.compile("[.,]00?$|[., ]");

    private final Column account = header.optional("Merchant Account");
    private final Column payment = header.required("Psp Reference");
    private final Column reference = header.optional("Merchant Reference");
    private final Column modification = header.optional("Modification Reference");
    private final Column created = header.required("Creation Date");
    private final Column timeZone = header.optional("TimeZone");
    private final Column type = header.required("Type");
    private final Column grossCurrency = header.required("Gross Currency");
    private final Column grossDebit = header.required("Gross Debit (GC)");
    private final Column grossCredit = header.required("Gross Credit (GC)");
    private final Column rate = header.optional("Exchange Rate");
    private final Column netCurrency = header.required("Net Currency");
    private final Column netDebit = header.required("Net Debit (NC)");
    private final Column netCredit = header.required("Net Credit (NC)");
    private final Column batch = header.optional("Batch Number");
    private final List<Column> fees;
    private final ZoneId zone;
    private final AmountParser amounts;
    private final DateParser dates;

    AdyenReport(Sheet sheet, ReportSettings settings) {
        super(sheet);

        List<Column> itemized = Stream.of("Commission (NC)", "Markup (NC)", "Scheme Fees (NC)", "Interchange (NC)")
                .map(header::optional)
                .filter(Column::isPresent)
                .toList();
        fees = itemized.isEmpty()
                ? Stream.of(header.optional("Payment Fees (NC)"))
                        .filter(Column::isPresent)
                        .toList()
                : itemized;
        if (!timeZone.isPresent() && settings.zone() == null) {
            throw header.problem("the column TimeZone is missing. Export the report with it, or give --time-zone");
        }
        zone = settings.zoneOrUtc();
        amounts = sheet.amounts(
                Stream.concat(Stream.of(grossDebit, grossCredit, netDebit, netCredit, rate), fees.stream())
                        .toArray(Column[]::new));
        dates = sheet.dates(created, header.optional("Booking Date"));
    }

    @Override
    public String name() {
        return "Adyen's Settlement details report";
    }

    @Override
    public boolean hasWholeBatches() {
        return true;
    }

    @Override
    public Line read(SheetRow row) {
        String typeKey = Header.key(row.text(type));
        LineKind kind = KINDS.getOrDefault(typeKey, LineKind.UNRECOGNISED);
        Currency currency = row.currency(netCurrency);
        long net = amounts.minorUnits(row, netCredit, currency) - amounts.minorUnits(row, netDebit, currency);
        String batchNumber = FORMATTING.matcher(row.text(batch)).replaceAll("");
        String payout = batchNumber.isEmpty() ? "" : "batch " + Texts.reference(batchNumber);
        ZoneId rowZone = ZoneNames.of(row, timeZone, zone);
        Instant at = dates.instant(row, created, rowZone);
        if (kind.movement().isEmpty()
                && (kind != LineKind.UNRECOGNISED
                        || row.text(grossCredit).concat(row.text(grossDebit)).isEmpty())) {
            // Such a row has no ID, and its free text does not survive every re-saving.
            Names names = kind == LineKind.UNRECOGNISED
                    ? new Names(row.identifier(payment), Link.MENTIONED, "", "", subAccount(row), "")
                    : Names.none(subAccount(row));
            String key = Ids.digest(
                    typeKey,
                    Header.key(names.subAccount()),
                    payout.isEmpty() ? LocalDate.ofInstant(at, rowZone).toString() : payout,
                    names.payment(),
                    net + " " + currency);
            return new Line(
                    row.line(),
                    key,
                    kind,
                    row.text(type),
                    names,
                    at,
                    new Money(Math.abs(net), currency),
                    Settlement.of(kind, currency, net, 0, net, payout),
                    0);
        }
        if (row.text(grossCredit).isEmpty() && row.text(grossDebit).isEmpty()) {
            throw row.problem("%s and %s are both empty".formatted(grossCredit.name(), grossDebit.name()));
        }
        Currency own = row.currency(grossCurrency);
        long moved = amounts.minorUnits(row, grossCredit, own) - amounts.minorUnits(row, grossDebit, own);
        long fee = fees.stream()
                .mapToLong(column -> amounts.minorUnits(row, column, currency))
                .sum();
        long gross = own.equals(currency) ? moved : converted(row, moved, own, net + fee, currency);
        Names names = names(row);
        return new Line(
                row.line(),
                Ids.digest(typeKey, payout, names.payment(), names.movement()),
                kind.unlessAgainst(moved),
                row.text(type),
                names,
                at,
                new Money(Math.abs(moved), own),
                new Settlement(currency, gross, fees.isEmpty() ? gross - net : fee, net, payout),
                DISPUTE_STEPS.getOrDefault(typeKey, 0));
    }

    /** The report has no converted gross. Net and fees imply it, and stand if the rounded rate allows them. */
    private long converted(SheetRow row, long moved, Currency own, long implied, Currency currency) {
        BigDecimal factor = amounts.decimal(row, rate, currency);
        BigDecimal scaled = BigDecimal.valueOf(moved)
                .scaleByPowerOfTen(currency.getDefaultFractionDigits() - own.getDefaultFractionDigits());
        BigDecimal byRate = scaled.multiply(factor);
        BigDecimal rounding = scaled.abs()
                .multiply(factor.ulp().min(new BigDecimal("0.0001")))
                .add(BigDecimal.valueOf(2));
        if (byRate.abs().compareTo(BigDecimal.valueOf(Money.MAX_MINOR_UNITS)) > 0) {
            throw row.problem(rate, "makes the amount too large");
        }
        return factor.signum() == 0
                        || byRate.subtract(BigDecimal.valueOf(implied)).abs().compareTo(rounding) <= 0
                ? implied
                : byRate.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
    }

    private Names names(SheetRow row) {
        Reference given = Reference.parse(row.text(reference));
        return new Names(
                row.identifier(payment),
                Link.NAMED,
                given.operation()
                        .filter(id -> OperationKind.ofId(id).orElseThrow().makesPayment())
                        .orElse(""),
                row.identifier(modification),
                subAccount(row),
                SheetRow.isRounded(given.order()) ? "" : Texts.reference(given.order()));
    }

    private String subAccount(SheetRow row) {
        return row.identifier(account);
    }
}
