package dev.semel.console.view;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.PaymentState;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.PaidTwice;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The payments of one order of one merchant: the answer to "was this customer charged twice?".
 *
 * @param parts the payments that were declared to be one part of the order
 * @param booksBehind whether the books may lack recent events
 */
public record OrderSummary(Page<PaymentView> payments, Set<String> parts, boolean booksBehind) {
    private static final int MOST_PAYMENTS = 50;

    public static Optional<OrderSummary> of(
            Sql sql, Books books, Sources sources, PaymentView payment, Trouble trouble) {
        String id = payment.orderId();
        if (id == null) {
            return Optional.empty();
        }
        List<String> accounts = sources.named(payment.source())
                .map(source -> books.accounts().of(source.merchant()))
                .orElseGet(() -> List.of(payment.account()));
        var filter = Map.of(PaymentQueries.Filter.ORDER_ID, id);
        Page<PaymentView> payments = books.payments().list(sql, accounts, filter, null, null, MOST_PAYMENTS);
        Set<String> parts = PaidTwice.splitAmong(
                sql, payments.data().stream().map(PaymentView::id).toList());
        return Optional.of(new OrderSummary(payments, parts, trouble.booksBehind()));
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
        return charges(charged, undecided)
                + (refunded == 0 ? "" : " Refunded in full: " + DisplayFormat.count(refunded, "payment") + ".")
                + (held == 0 ? "" : " Authorised and not captured: " + DisplayFormat.count(held, "payment") + ".")
                + withdrawals();
    }

    /** What is not known comes first, so that nobody stops reading at "no charge" or "once". */
    private String charges(long charged, long undecided) {
        if (undecided > 0 || isIncomplete()) {
            return "The customer may have been charged%s. %s. The books show %s so far."
                    .formatted(
                            charged == 0 ? "" : " more often than this shows",
                            undecided > 0
                                    ? "No outcome yet: " + DisplayFormat.count(undecided, "payment")
                                    : booksBehind
                                            ? "Recent events may be missing"
                                            : "The order's first events were not received",
                            charged == 0 ? "no charge" : DisplayFormat.count(charged, "charge"));
        }
        if (charged <= 1) {
            return charged == 0 ? "The ledger has no charge for this order." : "This order was charged once.";
        }
        long repeated = mostOfOneThing(payment -> payment.captured() > 0);
        if (repeated > 1) {
            return "This order was charged " + DisplayFormat.times(repeated) + "."
                    + (repeated == charged ? "" : " It has %d charges in all.".formatted(charged));
        }
        return count(payment -> payment.captured() > 0 && parts.contains(payment.id())) > 0
                ? "This order was paid in %d parts.".formatted(charged)
                : "This order has %d charges, each for another invoice or renewal.".formatted(charged);
    }

    /** Parts, renewals and different invoices pay for different things. A payment that names none of them could be for any. */
    private long mostOfOneThing(Predicate<PaymentView> which) {
        Map<String, Long> byThing = payments.data().stream()
                .filter(payment -> !payment.withdrawn() && which.test(payment) && !parts.contains(payment.id()))
                .collect(Collectors.groupingBy(
                        payment -> requireNonNullElse(
                                payment.invoiceId(), payment.subscriptionId() == null ? "" : payment.id()),
                        HashMap::new,
                        Collectors.counting()));
        long unnamed = requireNonNullElse(byThing.remove(""), 0L);
        return Math.max(unnamed + byThing.values().stream().max(Long::compare).orElse(0L), Math.min(1, count(which)));
    }

    private boolean isIncomplete() {
        return booksBehind || count(payment -> payment.incompleteHistory() && !payment.imported()) > 0;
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
        long holding = mostOfOneThing(payment -> payment.captured() > payment.refunded());
        return holding > 1
                        || isIncomplete()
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
