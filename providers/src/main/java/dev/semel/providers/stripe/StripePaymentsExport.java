package dev.semel.providers.stripe;

import dev.semel.config.Mode;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.providers.imports.CellReader;
import dev.semel.providers.imports.ImportFormat;
import dev.semel.providers.imports.ImportOptions;
import dev.semel.providers.imports.ImportedPayment;
import dev.semel.sheets.Column;
import dev.semel.sheets.DateParser;
import dev.semel.sheets.Header;
import dev.semel.sheets.Sheet;
import dev.semel.sheets.SheetReader;
import dev.semel.sheets.SheetRow;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Currency;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The payments export of Stripe's Dashboard: a row for each charge, failed ones included. */
final class StripePaymentsExport extends SheetReader implements ImportFormat {
    static final List<String> CREATED = List.of("Created date (UTC)", "Created (UTC)");
    static final List<String> COLUMNS = List.of(
            "id",
            CREATED.get(0),
            CREATED.get(1),
            "Amount",
            "Amount Refunded",
            "Currency",
            "Status",
            "PaymentIntent ID");

    private static final Pattern PAYMENT_ID = Pattern.compile("(pi|ch|py)_\\w+");

    private final Mode sourceMode;
    private final Column id = header.required("id", "PaymentIntent ID");
    private final Column intent = header.optional("PaymentIntent ID");
    private final Column created = header.required(CREATED.toArray(String[]::new));
    private final Column refundedAt = header.optional("Refunded date (UTC)");
    private final Column disputedAt = header.optional("Dispute Date (UTC)");
    private final Column currency = header.required("Currency");
    private final Column amount = header.required("Amount");
    private final Column refunded = header.required("Amount Refunded");
    private final Column status = header.required("Status");
    private final Column captured = header.optional("Captured");
    private final Column disputed = header.optional("Disputed Amount");
    private final Column disputeStatus = disputed.isPresent() ? header.required("Dispute Status") : Column.ABSENT;
    private final Column mode = header.optional("Mode");
    private final CellReader cells;
    private final DateParser dates;

    StripePaymentsExport(Sheet sheet, ImportOptions options) {
        super(sheet);
        sourceMode = options.mode();
        dates = sheet.dates(created, refundedAt, disputedAt);
        cells = new CellReader(sheet, options, amount, refunded, disputed);
        cells.reference(ReferenceKind.ORDER, header.optional("Client Reference ID"));
        cells.reference(ReferenceKind.ORDER, header.optional("order_id (metadata)"));
        cells.reference(ReferenceKind.CUSTOMER, header.optional("Customer ID"));
        cells.reference(ReferenceKind.INVOICE, header.optional("Invoice ID"));
    }

    static String paymentId(SheetRow row, Column column) {
        String text = row.identifier(column);
        if (!PAYMENT_ID.matcher(text).matches()) {
            throw row.problem(column, "is not the ID of a Stripe payment, which begins with pi_, ch_ or py_");
        }
        return text;
    }

    @Override
    public String name() {
        return "stripe";
    }

    @Override
    public Optional<ImportedPayment> read(SheetRow row) {
        if (!row.text(mode).isEmpty() && !row.text(mode).equalsIgnoreCase(sourceMode.name())) {
            throw row.problem(mode, "is not the source's mode, which is " + sourceMode);
        }
        // A pending or failed bank debit also says that it is captured, so the status comes first.
        return switch (Header.key(row.text(status))) {
            case "paid", "succeeded", "disputed" -> Optional.of(payment(row, Stage.AUTHORIZED, isCaptured(row)));
            // A hold that was let go is listed as refunded.
            case "refunded", "partiallyrefunded" ->
                isCaptured(row) ? Optional.of(payment(row, Stage.AUTHORIZED, true)) : Optional.empty();
            case "uncaptured", "requirescapture" -> Optional.of(payment(row, Stage.AUTHORIZED, false));
            case "pending", "processing" -> Optional.of(payment(row, Stage.PROCESSING, false));
            case "failed",
                    "blocked",
                    "canceled",
                    "cancelled",
                    "expired",
                    "incomplete",
                    "requirespaymentmethod",
                    "requiresconfirmation",
                    "requiresaction" -> Optional.empty();
            default ->
                throw row.problem(
                        status,
                        "is not a status that Semel knows, such as Paid, Refunded, Uncaptured, Pending or Failed");
        };
    }

    private ImportedPayment payment(SheetRow row, Stage stage, boolean isCaptured) {
        String providerId = paymentId(row, row.text(intent).isEmpty() ? id : intent);
        String charge = row.text(id).isEmpty() ? providerId : paymentId(row, id);
        Instant at = dates.instant(row, created, ZoneOffset.UTC);
        Currency unit = row.currency(currency);
        Money asked = cells.requiredAmount(row, amount, unit);
        long taken = isCaptured ? asked.minorUnits() : 0;
        Map<Movement, ImportedPayment.Total> totals = new EnumMap<>(Movement.class);
        totals.put(Movement.CAPTURE, new ImportedPayment.Total(taken, at));
        totals.put(
                Movement.REFUND,
                new ImportedPayment.Total(
                        isCaptured ? cells.refunded(row, refunded, unit, taken) : 0, timeOr(row, refundedAt, at)));
        if (disputed.isPresent()) {
            long disputedAmount = cells.amount(row, disputed, unit);
            totals.put(
                    Movement.CHARGEBACK,
                    new ImportedPayment.Total(
                            disputedAmount > 0 && isWithheld(row) ? disputedAmount : 0, timeOr(row, disputedAt, at)));
        }
        return new ImportedPayment(
                providerId, charge.equals(providerId) ? null : charge, at, asked, stage, totals, cells.references(row));
    }

    private Instant timeOr(SheetRow row, Column column, Instant otherwise) {
        return row.text(column).isEmpty() ? otherwise : dates.instant(row, column, ZoneOffset.UTC);
    }

    private boolean isCaptured(SheetRow row) {
        return switch (Header.key(row.text(captured))) {
            case "", "true", "yes", "1" -> true;
            case "false", "no", "0" -> false;
            default -> throw row.problem(captured, "is neither true nor false");
        };
    }

    private boolean isWithheld(SheetRow row) {
        return switch (Header.key(row.text(disputeStatus))) {
            case "needsresponse", "underreview", "lost" -> true;
            case "won", "prevented", "chargerefunded", "warningneedsresponse", "warningunderreview", "warningclosed" ->
                false;
            default ->
                throw row.problem(
                        disputeStatus, "is not a dispute's status, such as needs_response, under_review, won or lost");
        };
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!intent.isPresent()) {
            notes.add(
                    "The file has no PaymentIntent ID, so payments are known by their charges until an event names the intent. Export all columns to avoid that.");
        }
        if (!disputed.isPresent()) {
            notes.add(
                    "The file has no Disputed Amount, so no chargeback is imported. Export all columns to include them.");
        }
        return notes;
    }
}
