package dev.semel.server.demo;

import dev.semel.ledger.query.Balances;
import dev.semel.ledger.query.PaymentView;
import dev.semel.sandbox.Paid;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The ledger beside the providers' own books. */
public record BooksComparison(
        int paymentsPaid,
        long paymentsAlike,
        int paymentsBooked,
        SortedMap<String, Sums> paid,
        SortedMap<String, Sums> booked) {

    /** One currency's totals. */
    public record Sums(long captured, long refunded, long chargedBack) {
        public static final Sums ZERO = new Sums(0, 0, 0);

        Sums plus(Sums other) {
            return new Sums(captured + other.captured, refunded + other.refunded, chargedBack + other.chargedBack);
        }

        public long net() {
            return captured - refunded - chargedBack;
        }

        static Sums of(Balances.Balance row) {
            return new Sums(
                    row.captured().longValueExact(),
                    row.refunded().longValueExact(),
                    row.chargedBack().longValueExact());
        }

        static Sums of(Paid paid) {
            return new Sums(paid.captured(), paid.refunded(), paid.chargedBack());
        }
    }

    public static BooksComparison of(List<Paid> truth, List<PaymentView> payments, List<Balances.Balance> balances) {
        Map<String, PaymentView> byProviderId = new HashMap<>();
        payments.forEach(payment -> byProviderId.put(payment.providerId(), payment));
        SortedMap<String, Sums> paid = new TreeMap<>();
        SortedMap<String, Sums> booked = new TreeMap<>();
        truth.forEach(payment -> paid.merge(payment.currency(), Sums.of(payment), Sums::plus));
        balances.forEach(row -> booked.merge(row.currency(), Sums.of(row), Sums::plus));
        paid.values().removeIf(Sums.ZERO::equals);
        long alike = truth.stream()
                .filter(payment -> {
                    PaymentView found = byProviderId.get(payment.providerId());
                    return found != null
                            && found.state().name().equals(payment.state())
                            && new Sums(found.captured(), found.refunded(), found.chargedBack())
                                    .equals(Sums.of(payment));
                })
                .count();
        return new BooksComparison(truth.size(), alike, payments.size(), paid, booked);
    }

    public boolean agrees() {
        return paymentsAlike == paymentsPaid && paymentsBooked == paymentsPaid && paid.equals(booked);
    }
}
