package dev.semel.ledger.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.semel.common.Json;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.Subject.Link;
import dev.semel.core.Totals;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.Nested;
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

    record Details(
            List<Payment.Refund> refunds,
            List<Payment.Dispute> disputes,
            List<String> doubts,
            List<String> aliases,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean imported,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean incompleteHistory,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean withdrawn) {}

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

    /** The columns of {@link #FIELDS}. */
    record Stored(
            String id,
            String account,
            @Nullable String providerId,
            Link link,
            boolean listed,
            @Nullable String mergedInto,
            PaymentState state,
            long amount,
            @Nested Totals totals,
            @Nullable String orderId,
            @Nullable String idempotencyKey,
            @Nullable String invoiceId,
            @Nullable String subscriptionId,
            @Nullable String customerId,
            Details details,
            @Nullable Instant doubtfulSince,
            long version,
            Instant createdAt,
            Instant updatedAt) {

        PaymentRow row() {
            Map<ReferenceKind, String> references = new EnumMap<>(ReferenceKind.class);
            for (ReferenceKind kind : ReferenceKind.values()) {
                references.compute(kind, (key, none) -> reference(key));
            }
            Payment payment = new Payment(
                    state,
                    amount,
                    totals,
                    details.refunds,
                    details.disputes,
                    references,
                    details.doubts,
                    details.imported,
                    details.incompleteHistory,
                    details.withdrawn);
            return new PaymentRow(
                    id,
                    account,
                    providerId,
                    link,
                    listed,
                    mergedInto,
                    payment,
                    details.aliases,
                    doubtfulSince,
                    version,
                    createdAt,
                    updatedAt);
        }

        private @Nullable String reference(ReferenceKind kind) {
            return switch (kind) {
                case SUB_ACCOUNT -> totals.subAccount();
                case ORDER -> orderId;
                case IDEMPOTENCY_KEY -> idempotencyKey;
                case INVOICE -> invoiceId;
                case SUBSCRIPTION -> subscriptionId;
                case CUSTOMER -> customerId;
            };
        }
    }

    /** Runs a query that returns {@link #FIELDS}. */
    public static List<PaymentRow> list(Sql sql, String query, Object... arguments) {
        return sql.stream(query, Stored.class, arguments).map(Stored::row).toList();
    }

    /** The next payments in the order of their IDs. */
    public static List<PaymentRow> after(Sql sql, String id, int limit) {
        return list(sql, SELECT + "WHERE id > ? ORDER BY id LIMIT " + limit, id);
    }

    /** Locks in the order of the IDs, as every writer does, so that two writers cannot deadlock. */
    public static List<PaymentRow> lock(Sql sql, Collection<String> ids) {
        return list(sql, SELECT + "WHERE id = ANY(?) ORDER BY id FOR UPDATE", ids);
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
                payment.incompleteHistory(),
                payment.withdrawn()));
    }
}
