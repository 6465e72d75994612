package dev.semel.example.shop;

import org.jspecify.annotations.Nullable;

/**
 * One order of teapots.
 *
 * @param source the Semel source that it is paid at
 * @param checkouts how many checkouts it has had. Each has its own idempotency key
 * @param paid what Semel last said of the payment that paid it
 */
record Order(
        String id,
        int teapots,
        String source,
        int checkouts,
        @Nullable Paid paid) {

    static final long PRICE = 25_00;
    static final String CURRENCY = "EUR";

    record Paid(String paymentId, long version, long refunded) {}

    long total() {
        return teapots * PRICE;
    }

    Order withNewCheckout(int newTeapots, String newSource) {
        return new Order(id, newTeapots, newSource, checkouts + 1, paid);
    }

    Order with(Paid latest) {
        return new Order(id, teapots, source, checkouts, latest);
    }
}
