package dev.semel.ledger.cases;

import dev.semel.database.Sql;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.source.Providers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds orders that hold the money of more than one payment. */
public final class PaidTwice {
    /** Renewals can share an order ID, so payments are grouped by invoice too. A declared split payment is no duplicate. */
    private static final String DOUBLES = """
            SELECT a.merchant, p.order_id, array_agg(p.id ORDER BY p.created_at, p.id) AS payments,
                   (array_agg(p.account ORDER BY p.created_at DESC, p.id DESC))[1] AS account
            FROM (SELECT * FROM payments WHERE order_id = ANY(?) OFFSET 0) p JOIN accounts a USING (account)
            WHERE p.listed AND p.captured > p.refunded + p.charged_back AND p.subscription_id IS NULL
            GROUP BY a.merchant, p.order_id, p.invoice_id, CASE WHEN a.provider = ANY(?) THEN p.sub_account END
            HAVING count(*) > 1
            """;

    private static final List<String> PROVIDERS_WITH_SELLERS = Providers.all().stream()
            .filter(provider -> provider.dashboard().subAccountsAreSellers())
            .map(Provider::name)
            .toList();

    private PaidTwice() {}

    /** Runs after the payments' own transactions, one caller at a time, so that two which raced are both seen. */
    public static void check(Sql sql, Collection<String> orders, Instant now) {
        Cases.open(sql, find(sql, orders), now);
    }

    /** Closes the cases whose order is no longer paid twice. */
    public static void sweep(Sql sql, Instant now) {
        Map<String, String> orderByCase = sql.map(
                "SELECT id, evidence::json ->> 'order_id' AS order_id FROM cases WHERE state = 'OPEN' AND kind = 'ORDER_PAID_TWICE'",
                String.class,
                String.class);
        List<NewCase> standing = find(sql, orderByCase.values());
        standing.forEach(found -> orderByCase.remove(found.id()));
        Cases.open(sql, standing, now);
        Cases.closeByItself(sql, orderByCase.keySet(), "These payments no longer all hold money for the order", now);
    }

    private static List<NewCase> find(Sql sql, Collection<String> orders) {
        if (orders.isEmpty()) {
            return List.of();
        }
        record Paid(String account, String orderId, List<String> payments) {}
        List<NewCase> found = new ArrayList<>();
        // Nearly every order has one payment, and this cheaper query rules those out.
        List<String> shared = sql.list(
                "SELECT order_id FROM payments WHERE order_id = ANY(?) GROUP BY order_id HAVING count(*) > 1",
                String.class,
                orders);
        if (shared.isEmpty()) {
            return List.of();
        }
        for (Paid twice : sql.list(DOUBLES, Paid.class, shared, PROVIDERS_WITH_SELLERS)) {
            List<String> whole = withoutParts(sql, twice.payments());
            if (whole.size() > 1) {
                String latest = whole.get(whole.size() - 1);
                found.add(new NewCase(
                        NewCase.id(CaseKind.ORDER_PAID_TWICE, twice.orderId(), whole.get(0), latest),
                        CaseKind.ORDER_PAID_TWICE,
                        twice.account(),
                        null,
                        latest,
                        "One order holds the money of %d payments".formatted(whole.size()),
                        new CaseEvidence.PaidOrder(
                                twice.orderId(), whole.subList(Math.max(0, whole.size() - 20), whole.size()))));
            }
        }
        return found;
    }

    /** Those of the payments that were declared to be one part of their order. */
    public static Set<String> splitAmong(Sql sql, List<String> payments) {
        return Set.copyOf(sql.list(
                "SELECT payment_id FROM operations WHERE payment_id = ANY(?) AND split", String.class, payments));
    }

    /** Leaves out split payments, and imported ones: what happened before Semel is not a case. */
    private static List<String> withoutParts(Sql sql, List<String> payments) {
        Set<String> parts = Set.copyOf(sql.list("""
                SELECT payment_id AS id FROM operations WHERE payment_id = ANY(?) AND split
                UNION SELECT id FROM payments WHERE id = ANY(?) AND (details::json ->> 'imported')::boolean
                """, String.class, payments, payments));
        return payments.stream().filter(id -> !parts.contains(id)).toList();
    }
}
