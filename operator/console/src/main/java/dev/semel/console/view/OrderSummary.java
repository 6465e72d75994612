package dev.semel.console.view;

import dev.semel.core.PaymentState;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The payments of one order of one merchant: the answer to "was this customer charged twice?". */
public record OrderSummary(Page<PaymentView> payments) {
    private static final int MOST_PAYMENTS = 50;

    public static Optional<OrderSummary> of(Sql sql, Books books, Sources sources, PaymentView payment) {
        String id = payment.orderId();
        if (id == null) {
            return Optional.empty();
        }
        List<String> accounts = sources.named(payment.source())
                .map(source -> books.accounts().of(source.merchant()))
                .orElseGet(() -> List.of(payment.account()));
        var filter = Map.of(PaymentQueries.Filter.ORDER_ID, id);
        return Optional.of(new OrderSummary(books.payments().list(sql, accounts, filter, null, null, MOST_PAYMENTS)));
    }

    public String verdict() {
        long charged = count(payment -> payment.captured() > 0);
        if (payments.nextCursor() != null) {
            return "This order has more than %d payments. Of the newest, %d captured money."
                            .formatted(MOST_PAYMENTS, charged)
                    + withdrawals();
        }
        long refunded = count(payment -> payment.captured() > 0 && payment.refunded() >= payment.captured());
        long held = count(payment -> payment.state() == PaymentState.AUTHORIZED);
        long undecided = count(OrderSummary::isUndecided);
        return (charged == 0
                        ? "The ledger has no charge for this order."
                        : "This order was charged " + DisplayFormat.times(charged) + ".")
                + (refunded == 0 ? "" : " Refunded in full: " + DisplayFormat.count(refunded, "payment") + ".")
                + (held == 0 ? "" : " Authorised and not captured: " + DisplayFormat.count(held, "payment") + ".")
                + (undecided == 0 ? "" : " No outcome yet: " + DisplayFormat.count(undecided, "payment") + ".")
                + withdrawals();
    }

    private String withdrawals() {
        long owed = withdrawn(OrderSummary::holdsMoney);
        long returned = withdrawn(payment -> payment.captured() > 0 && !holdsMoney(payment));
        return (owed == 0
                        ? ""
                        : " Not counted: %s whose money is being given back."
                                .formatted(DisplayFormat.count(owed, "withdrawn checkout")))
                + (returned == 0
                        ? ""
                        : " Not counted: %s whose money was given back."
                                .formatted(DisplayFormat.count(returned, "withdrawn checkout")));
    }

    public String tone() {
        long holding = count(payment -> payment.captured() > payment.refunded());
        return holding > 1
                        || withdrawn(OrderSummary::holdsMoney) > 0
                        || count(OrderSummary::isUndecided) > 0
                        || payments.nextCursor() != null
                ? "warn"
                : holding == 1 ? "good" : "plain";
    }

    private static boolean isUndecided(PaymentView payment) {
        return EnumSet.of(PaymentState.CREATED, PaymentState.PROCESSING, PaymentState.UNKNOWN)
                .contains(payment.state());
    }

    private static boolean holdsMoney(PaymentView payment) {
        return payment.state() == PaymentState.AUTHORIZED
                || payment.captured() > payment.refunded() + payment.chargedBack();
    }

    /** A withdrawn checkout pays no order, so it is left out. */
    private long count(Predicate<PaymentView> which) {
        return payments.data().stream()
                .filter(payment -> !payment.withdrawn())
                .filter(which)
                .count();
    }

    private long withdrawn(Predicate<PaymentView> which) {
        return payments.data().stream()
                .filter(PaymentView::withdrawn)
                .filter(which)
                .count();
    }
}
