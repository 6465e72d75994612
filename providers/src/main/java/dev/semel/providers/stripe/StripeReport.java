package dev.semel.providers.stripe;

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
import dev.semel.sheets.AmountParser;
import dev.semel.sheets.Column;
import dev.semel.sheets.DateParser;
import dev.semel.sheets.Header;
import dev.semel.sheets.Sheet;
import dev.semel.sheets.SheetReader;
import dev.semel.sheets.SheetRow;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stripe's itemized balance and payout reports, and the balance export of its dashboard. */
final class StripeReport extends SheetReader implements ReportFormat {
    static final List<String> COLUMNS = List.of(
            "balance_transaction_id",
            "reporting_category",
            "gross",
            "fee",
            "net",
            "currency",
            "source_id",
            "Source",
            "Amount",
            "Created (UTC)",
            "Created date (UTC)",
            "Converted Amount");

    private static final Map<String, LineKind> KINDS = LineKind.byType(
            Map.of(
                    LineKind.CAPTURE, "charge payment",
                    LineKind.CAPTURE_REVERSAL, "charge_failure payment_failure_refund",
                    LineKind.RELEASE, "partial_capture_reversal",
                    LineKind.REFUND, "refund payment_refund",
                    LineKind.REFUND_REVERSAL, "refund_failure",
                    LineKind.CHARGEBACK, "dispute",
                    LineKind.CHARGEBACK_REVERSAL, "dispute_reversal",
                    LineKind.FEE, "fee network_cost tax stripe_fee stripe_fx_fee tax_fee",
                    LineKind.PAYOUT, "payout payout_reversal payout_cancel payout_failure",
                    LineKind.ADJUSTMENT,
                            "other_adjustment risk_reserved_funds connect_reserved_funds reserved_funds reserve_transaction topup topup_reversal "
                                    + "transfer transfer_reversal transfer_refund platform_earning platform_earning_refund application_fee application_fee_refund"));
    private static final Pattern CHARGE = Pattern.compile("(ch|py)_\\w+");
    private static final Pattern REFUND = Pattern.compile("(re|pyr)_\\w+");
    private static final Pattern DISPUTE = Pattern.compile("(dp|du)_\\w+");
    private static final Pattern CHARGEBACK_NOTE = Pattern.compile("Chargeback \\w+ for ((?:ch|py)_\\w{1,250})");

    private final boolean itemized = header.has("reporting_category");
    private final Column id = header.required("balance_transaction_id", "id");
    private final Column type = header.required("reporting_category", "Type");
    private final Column source = header.optional("source_id", "Source");
    private final Column charge = header.optional("charge_id");
    private final Column intent = header.optional("payment_intent_id");
    private final Column operation = header.optional("payment_metadata[semel_operation]", "semel_operation (metadata)");
    private final Column description = header.optional("description");
    private final Column created = header.required("created_utc", "Created date (UTC)", "created");
    private final Column currency = header.required("currency");
    private final Column gross = header.required("gross", "Amount");
    private final Column fee = header.required("fee");
    private final Column net = header.required("net");
    private final Column ownAmount = header.optional("customer_facing_amount");
    private final Column ownCurrency =
            ownAmount.isPresent() ? header.required("customer_facing_currency") : Column.ABSENT;
    private final Column payout = header.optional("automatic_payout_id", "Transfer");
    private final ZoneId zone;
    private final AmountParser amounts;
    private final DateParser dates;

    StripeReport(Sheet sheet, ReportSettings settings) {
        super(sheet);

        zone = Header.key(created.name()).endsWith("utc") ? ZoneOffset.UTC : settings.zoneOrUtc();
        amounts = sheet.amounts(gross, fee, net, ownAmount);
        dates = sheet.dates(created, header.optional("available_on_utc", "available_on"));
    }

    static boolean recognises(Header header) {
        return header.has("reporting_category", "balance_transaction_id")
                || (header.has("Created (UTC)", "Created date (UTC)") && header.has("Type") && header.has("Net"));
    }

    @Override
    public String name() {
        return "Stripe's %s, with times in %s"
                .formatted(itemized ? "itemized report" : "balance export", zone.equals(ZoneOffset.UTC) ? "UTC" : zone);
    }

    @Override
    public int detail() {
        return (ownAmount.isPresent() ? 4 : 0) + (intent.isPresent() ? 2 : 0) + (itemized ? 1 : 0);
    }

    @Override
    public Line read(SheetRow row) {
        if (row.text(id).isEmpty() || row.text(gross).isEmpty()) {
            throw row.problem(row.text(id).isEmpty() ? id : gross, "");
        }
        Currency balance = row.currency(currency);
        long moved = amounts.minorUnits(row, gross, balance);
        LineKind kind = kind(row, moved).unlessAgainst(moved);
        String paidOutIn =
                row.identifier(kind == LineKind.PAYOUT && row.text(payout).isEmpty() ? source : payout);
        // Stripe writes a payout as negative. A row that someone added for it often is not.
        int sign = moved > 0 && Header.key(row.text(type)).equals("payout") ? -1 : 1;
        Settlement settlement = Settlement.of(
                kind,
                balance,
                sign * moved,
                amounts.minorUnits(row, fee, balance),
                sign * amounts.minorUnits(row, net, balance),
                paidOutIn);
        Money amount = new Money(Math.abs(moved), balance);
        if (!row.text(ownAmount).isEmpty()) {
            Currency own = row.currency(ownCurrency);
            // Without conversion, the gross is the money that moved.
            amount = own.equals(balance) ? amount : new Money(Math.abs(amounts.minorUnits(row, ownAmount, own)), own);
        }
        Names names = kind.movement().isPresent() || kind == LineKind.UNRECOGNISED ? names(row) : Names.none("");
        return new Line(
                row.line(),
                Ids.digest(row.identifier(id)),
                kind,
                row.text(type),
                names,
                dates.instant(row, created, zone),
                amount,
                settlement,
                0);
    }

    /** The balance export calls disputes and failed refunds adjustments, like much else. */
    private LineKind kind(SheetRow row, long moved) {
        String key = Header.key(row.text(type));
        if (!key.equals("adjustment")) {
            return KINDS.getOrDefault(key, LineKind.UNRECOGNISED);
        }
        String origin = row.text(source);
        if (DISPUTE.matcher(origin).matches()
                || CHARGEBACK_NOTE.matcher(row.text(description)).lookingAt()) {
            return moved < 0 ? LineKind.CHARGEBACK : LineKind.CHARGEBACK_REVERSAL;
        }
        if (REFUND.matcher(origin).matches()) {
            return LineKind.REFUND_REVERSAL;
        }
        return CHARGE.matcher(origin).matches() ? LineKind.UNRECOGNISED : LineKind.ADJUSTMENT;
    }

    private Names names(SheetRow row) {
        String origin = row.identifier(source);
        boolean originIsCharge = CHARGE.matcher(origin).matches();
        String chargeId = originIsCharge ? origin : row.identifier(charge);
        Matcher note = CHARGEBACK_NOTE.matcher(row.text(description));
        if (chargeId.isEmpty() && note.lookingAt()) {
            chargeId = note.group(1);
        }
        // A charge is no single capture, and an old refund's row shows its charge.
        String movement = originIsCharge ? "" : origin;
        String call = OperationKind.ofId(row.text(operation))
                        .filter(OperationKind::makesPayment)
                        .isPresent()
                ? row.text(operation)
                : "";
        String intentId = row.identifier(intent);
        if (!intentId.isEmpty()) {
            return new Names(intentId, Link.NAMED, call.isEmpty() ? chargeId : call, movement, "", "");
        }
        return chargeId.isEmpty()
                ? new Names(origin, Link.MENTIONED, call, movement, "", "")
                : new Names(chargeId, Link.STANDALONE, call, movement, "", "");
    }
}
