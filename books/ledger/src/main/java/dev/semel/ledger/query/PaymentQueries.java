package dev.semel.ledger.query;

import dev.semel.core.PaymentState;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.Where;
import dev.semel.ledger.accounts.Accounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** Finds payments. Every query is within a list of accounts, which is what keeps merchants apart. */
public record PaymentQueries(Accounts accounts) {
    /** The ways to narrow a list. */
    public enum Filter {
        PROVIDER_ID("provider_id = ? AND id = ANY(ARRAY(SELECT payment_id FROM aliases WHERE alias = ?))"),
        ORDER_ID("order_id = ?"),
        IDEMPOTENCY_KEY("idempotency_key = ?"),
        INVOICE_ID("invoice_id = ?"),
        CUSTOMER_ID("customer_id = ?"),
        SUBSCRIPTION_ID("id = ANY(ARRAY(" + BY_SUBSCRIPTION + "))"),
        /** Any identifier: Semel's, the provider's, an event's, or one of the above. */
        ANY_ID("""
                id = ANY(ARRAY(SELECT coalesce(merged_into, id) FROM payments WHERE id = ?
                    UNION SELECT payment_id FROM aliases WHERE alias = ?
                    UNION SELECT payment_id FROM events WHERE event_id = ?
                UNION SELECT payment_id FROM operations WHERE idempotency_key = ?
                    UNION SELECT id FROM payments WHERE order_id = ? OR idempotency_key = ? OR invoice_id = ? OR customer_id = ?
                    UNION\s""" + BY_SUBSCRIPTION + "))");

        private final String condition;

        Filter(String condition) {
            this.condition = condition;
        }
    }

    private static final String BY_SUBSCRIPTION = """
            SELECT id FROM payments WHERE subscription_id = ?
            UNION SELECT id FROM invoices i JOIN payments USING (invoice_id, account) WHERE i.subscription_id = ?
            """;
    private static final String SELECT = "SELECT " + PaymentRow.FIELDS + """
            , coalesce(subscription_id, (SELECT i.subscription_id FROM invoices i
                                         WHERE i.invoice_id = p.invoice_id AND i.account = p.account)) AS subscription
            FROM payments p
            """;

    /** The ID of a payment that was merged leads to the one that it became part of. */
    public Optional<PaymentView> find(Sql sql, List<String> within, String id) {
        return select(sql, SELECT + "WHERE id = ? AND account = ANY(?) AND link <> 'MENTIONED'", id, within).stream()
                .findFirst()
                .flatMap(found ->
                        found.mergedInto() == null ? Optional.of(found) : find(sql, within, found.mergedInto()));
    }

    /** Like {@link #find}, and the payment cannot change until the transaction ends. */
    public Optional<PaymentView> lock(Sql sql, List<String> within, String id) {
        return select(sql, SELECT + "WHERE id = ? AND account = ANY(?) AND link <> 'MENTIONED' FOR UPDATE", id, within)
                .stream()
                .findFirst()
                .flatMap(found ->
                        found.mergedInto() == null ? Optional.of(found) : lock(sql, within, found.mergedInto()));
    }

    public Page<PaymentView> list(
            Sql sql,
            List<String> within,
            Map<Filter, String> filters,
            @Nullable PaymentState state,
            @Nullable Cursor after,
            int limit) {
        return list(sql, within, filters, state, PaymentRange.ALL, after, limit);
    }

    public Page<PaymentView> list(
            Sql sql,
            List<String> within,
            Map<Filter, String> filters,
            @Nullable PaymentState state,
            PaymentRange range,
            @Nullable Cursor after,
            int limit) {
        Where where = new Where().and("listed");
        range.addTo(where);
        if (range.currency() != null) {
            // Whether the amounts' index or the dates' is the quicker depends on the values.
            sql.update("SET LOCAL plan_cache_mode = force_custom_plan");
        }
        filters.forEach((filter, value) -> where.given(value, filter.condition));
        if (state != null) {
            // As a literal, so that a prepared plan can still choose the partial index.
            where.and("state = '" + state.name() + "'");
        }
        where.olderThan(after, "created_at");
        String newest = "ORDER BY created_at DESC, id DESC LIMIT " + (limit + 1);
        // Each account's newest come straight from an index. With a filter, OFFSET 0 makes the filter's index go first.
        String query = filters.isEmpty()
                ? "SELECT found.* FROM unnest(?) AS visible (name), LATERAL (%s%sAND account = visible.name %s) found %3$s"
                : "SELECT found.* FROM unnest(?) AS visible (name) JOIN (%s%sOFFSET 0) found ON account = visible.name %s";
        Object[] arguments =
                Stream.concat(Stream.of(within), Stream.of(where.arguments())).toArray();
        List<PaymentView> found = select(sql, query.formatted(SELECT, where, newest), arguments);
        return Page.of(found, limit, last -> new Cursor(last.createdAt(), last.id()));
    }

    private List<PaymentView> select(Sql sql, String query, Object... arguments) {
        record Found(
                @Nested PaymentRow.Stored payment, @Nullable String subscription) {}
        return sql.stream(query, Found.class, arguments)
                .map(found -> PaymentView.of(found.payment.row(), accounts, found.subscription))
                .toList();
    }
}
