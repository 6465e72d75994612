package dev.semel.ledger.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.semel.common.Json;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.Subject.Link;
import dev.semel.core.Totals;
import dev.semel.database.Row;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.Currency;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of the payments table. */
public record PaymentRow(
        String id,
        String account,
        @Nullable String providerId,
        Link link,
        boolean listed,
        @Nullable String mergedInto,
        Payment payment,
        List<String> aliases,
        @Nullable Instant doubtfulSince,
        long version,
        Instant createdAt,
        Instant updatedAt) {

    private record Details(
            List<Payment.Refund> refunds,
            List<Payment.Dispute> disputes,
            List<String> doubts,
            List<String> aliases,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean imported,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean incompleteHistory) {}

    public static final Map<ReferenceKind, String> REFERENCE_COLUMNS = new EnumMap<>(Map.of(
            ReferenceKind.SUB_ACCOUNT, "sub_account",
            ReferenceKind.ORDER, "order_id",
            ReferenceKind.IDEMPOTENCY_KEY, "idempotency_key",
            ReferenceKind.INVOICE, "invoice_id",
            ReferenceKind.SUBSCRIPTION, "subscription_id",
            ReferenceKind.CUSTOMER, "customer_id"));

    public static final String FIELDS = """
            id, account, provider_id, link, listed, merged_into, state, currency, amount, captured, refunded,
            charged_back, sub_account, order_id, idempotency_key, invoice_id, subscription_id, customer_id, details,
            doubtful_since, version, created_at, updated_at
            """;
    public static final String SELECT = "SELECT " + FIELDS + "FROM payments ";

    public static PaymentRow read(Row row) {
        Map<ReferenceKind, String> references = new EnumMap<>(ReferenceKind.class);
        REFERENCE_COLUMNS.forEach((kind, name) -> references.compute(kind, (key, none) -> row.optionalText(name)));
        String currency = row.optionalText("currency");
        Totals totals = new Totals(
                references.get(ReferenceKind.SUB_ACCOUNT),
                currency == null ? null : Currency.getInstance(currency),
                row.number("captured"),
                row.number("refunded"),
                row.number("charged_back"));
        Details details = Json.read(row.text("details"), Details.class);
        return new PaymentRow(
                row.text("id"),
                row.text("account"),
                row.optionalText("provider_id"),
                row.constant("link", Link.class),
                row.flag("listed"),
                row.optionalText("merged_into"),
                new Payment(
                        row.constant("state", PaymentState.class),
                        row.number("amount"),
                        totals,
                        details.refunds(),
                        details.disputes(),
                        references,
                        details.doubts(),
                        details.imported(),
                        details.incompleteHistory()),
                details.aliases(),
                row.optionalTime("doubtful_since"),
                row.number("version"),
                row.time("created_at"),
                row.time("updated_at"));
    }

    /** The next payments in the order of their IDs. */
    public static List<PaymentRow> after(Sql sql, String id, int limit) {
        return sql.list(SELECT + "WHERE id > ? ORDER BY id LIMIT " + limit, PaymentRow::read, id);
    }

    /** Locks in the order of the IDs, as every writer does, so that two writers cannot deadlock. */
    public static List<PaymentRow> lock(Sql sql, Collection<String> ids) {
        return sql.list(SELECT + "WHERE id = ANY(?) ORDER BY id FOR UPDATE", PaymentRow::read, ids);
    }

    /** PostgreSQL's estimate, which is negative before it has one. */
    public static long estimateCount(Sql sql) {
        return sql.number("SELECT reltuples::bigint FROM pg_class WHERE oid = 'payments'::regclass");
    }

    public @Nullable String reference(ReferenceKind kind) {
        return payment.references().get(kind);
    }

    /** What the journal holds for it. Facts that wait for a link are not booked. */
    public Totals booked() {
        return link == Link.MENTIONED ? Totals.NONE : payment.totals();
    }

    public String details() {
        return Json.text(new Details(
                payment.refunds(),
                payment.disputes(),
                payment.doubts(),
                aliases,
                payment.imported(),
                payment.incompleteHistory()));
    }
}
