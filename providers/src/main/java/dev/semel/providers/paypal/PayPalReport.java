package dev.semel.providers.paypal;

import static dev.semel.providers.paypal.PayPalColumn.CURRENCY;
import static dev.semel.providers.paypal.PayPalColumn.DATE;
import static dev.semel.providers.paypal.PayPalColumn.FEE;
import static dev.semel.providers.paypal.PayPalColumn.GROSS;
import static dev.semel.providers.paypal.PayPalColumn.IMPACT;
import static dev.semel.providers.paypal.PayPalColumn.INVOICE;
import static dev.semel.providers.paypal.PayPalColumn.NET;
import static dev.semel.providers.paypal.PayPalColumn.PARENT;
import static dev.semel.providers.paypal.PayPalColumn.STATUS;
import static dev.semel.providers.paypal.PayPalColumn.TIME;
import static dev.semel.providers.paypal.PayPalColumn.TRANSACTION;
import static dev.semel.providers.paypal.PayPalColumn.TYPE;
import static dev.semel.providers.paypal.PayPalColumn.ZONE;
import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Ids;
import dev.semel.core.Money;
import dev.semel.core.Subject.Link;
import dev.semel.providers.report.Line;
import dev.semel.providers.report.LineKind;
import dev.semel.providers.report.ReportFormat;
import dev.semel.providers.report.ReportSettings;
import dev.semel.providers.support.Texts;
import dev.semel.sheets.AmountParser;
import dev.semel.sheets.Column;
import dev.semel.sheets.DateParser;
import dev.semel.sheets.Header;
import dev.semel.sheets.Sheet;
import dev.semel.sheets.SheetRow;
import dev.semel.sheets.ZoneNames;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An activity download or a monthly statement. Each row is one change to the balance in one currency. */
final class PayPalReport implements ReportFormat {
    private static final Set<String> NEVER_PAID = PayPalRowTypes.keys(
            "Denied, Declined, Failed, Canceled, Cancelled, Expired, Voided, Abgelehnt, Storniert, Denegado, Cancelado");
    private static final Set<String> NOT_YET_PAID =
            PayPalRowTypes.keys("Pending, Uncleared, Unclaimed, Processing, Ausstehend, Pendiente");

    private final Map<PayPalColumn, Column> columns = new EnumMap<>(PayPalColumn.class);
    private final Map<String, String> firstStatuses = new HashMap<>();
    private final @Nullable ZoneId zone;
    private final AmountParser amounts;
    private final DateParser dates;

    PayPalReport(Sheet sheet, ReportSettings settings) {
        Stream.of(PayPalColumn.values()).forEach(column -> columns.put(column, column.in(sheet.header())));
        zone = settings.zone();
        amounts = sheet.amounts(column(GROSS), column(FEE), column(NET));
        dates = sheet.dates(column(DATE));
    }

    @Override
    public String name() {
        return column(STATUS).isPresent() ? "PayPal activity download" : "PayPal statement";
    }

    /** An activity download also lists what never reached the balance. Only its column Balance Impact says so outright. */
    @Override
    public boolean isMemo(SheetRow row) {
        String impact = Header.key(row.text(column(IMPACT)));
        if (impact.equals("memo") || PayPalRowTypes.neverMovesMoney(row.text(column(TYPE)))) {
            return true;
        }
        if (!impact.isEmpty() || !column(STATUS).isPresent()) {
            return false;
        }
        LineKind kind = PayPalRowTypes.kindOf(row.text(column(TYPE)), minorUnits(row, GROSS));
        String status = Header.key(row.text(column(STATUS)));
        // A withdrawal or a hold takes its money while it is pending, and may be listed again when it is completed.
        return kind.movement().isPresent()
                ? NEVER_PAID.contains(status)
                : !firstStatuses.computeIfAbsent(key(row), first -> status).equals(status);
    }

    @Override
    public Line read(SheetRow row) {
        Currency currency = row.currency(column(CURRENCY));
        long gross = minorUnits(row, GROSS);
        String type = row.text(column(TYPE));
        LineKind kind = PayPalRowTypes.kindOf(type, gross);
        // A pending payment is in the balance if PayPal is reviewing it, and is not if it has yet to clear.
        boolean unsure = kind.movement().isPresent()
                && row.text(column(IMPACT)).isEmpty()
                && NOT_YET_PAID.contains(Header.key(row.text(column(STATUS))));
        LineKind booked = unsure ? LineKind.UNRECOGNISED : kind;
        Line.Names names = names(row, kind, gross);
        String payout = kind == LineKind.PAYOUT ? names.movement() : "";
        return new Line(
                row.line(),
                new Line.Key(key(row), Line.Key.Strength.COMPLETE),
                booked,
                unsure ? type + " (pending)" : type,
                names,
                dates.instant(row, column(DATE), column(TIME), zoneOf(row)),
                new Money(Math.abs(gross), currency),
                Line.Settlement.of(booked, currency, gross, -minorUnits(row, FEE), minorUnits(row, NET), payout),
                0,
                booked == LineKind.UNRECOGNISED ? 0 : 1);
    }

    /** Without the type, which the two kinds of file and each language word differently. */
    private String key(SheetRow row) {
        return Ids.digest(
                required(row, TRANSACTION),
                row.currency(column(CURRENCY)).getCurrencyCode(),
                String.valueOf(minorUnits(row, GROSS) < 0));
    }

    private Line.Names names(SheetRow row, LineKind kind, long gross) {
        String own = required(row, TRANSACTION);
        String parent = row.identifier(column(PARENT));
        if (kind == LineKind.PAYOUT) {
            return Line.Names.ofPayout(gross < 0 ? own : parent, "");
        }
        if (kind.movement().isEmpty()) {
            return Line.Names.none("");
        }
        if (kind == LineKind.CAPTURE) {
            return new Line.Names(own, Link.STANDALONE, "", own, "", Texts.reference(row.text(column(INVOICE))));
        }
        return parent.isEmpty()
                ? new Line.Names(own, Link.MENTIONED, "", own, "", "")
                : new Line.Names(parent, Link.STANDALONE, "", own, "", "");
    }

    private ZoneId zoneOf(SheetRow row) {
        if (zone == null && row.text(column(ZONE)).isEmpty()) {
            throw row.problem(
                    "nothing says in which zone its time is. Give --time-zone, or set report.time-zone for the source");
        }
        return ZoneNames.of(row, column(ZONE), requireNonNullElse(zone, ZoneOffset.UTC));
    }

    private String required(SheetRow row, PayPalColumn column) {
        String id = row.identifier(column(column));
        if (id.isEmpty()) {
            throw row.problem(column(column), "");
        }
        return id;
    }

    private long minorUnits(SheetRow row, PayPalColumn column) {
        if (column != FEE && row.text(column(column)).isEmpty()) {
            throw row.problem(column(column), "");
        }
        return amounts.minorUnits(row, column(column), row.currency(column(CURRENCY)));
    }

    private Column column(PayPalColumn column) {
        return columns.getOrDefault(column, Column.ABSENT);
    }
}
