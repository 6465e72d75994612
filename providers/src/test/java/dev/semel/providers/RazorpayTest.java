package dev.semel.providers;

import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RazorpayTest {
    private static final long START = Endpoint.NOW.getEpochSecond();
    private final Endpoint razorpay = Fixtures.of("razorpay");

    @Test
    void wholeLife() {
        assertThat(inAnyOrder(
                        razorpay,
                        payment("payment.failed", "failed", 0, 1),
                        payment("payment.authorized", "authorized", 0, 2),
                        payment("payment.captured", "captured", 0, 3),
                        payment("order.paid", "captured", 0, 3),
                        refund("created", "rfnd_1", "pending", 1500, 1500, 10),
                        refund("processed", "rfnd_1", "processed", 1500, 1500, 20),
                        refund("created", "rfnd_2", "pending", 700, 2200, 30),
                        refund("failed", "rfnd_2", "failed", 700, 1500, 40),
                        dispute("created", "open", 0, 50),
                        dispute("won", "won", 0, 60),
                        dispute("created", "open", 0, 70),
                        dispute("lost", "lost", 2000, 80)))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1500 2000");
    }

    @Test
    void failedPaymentIsNotCapturedWhateverItsFlagSays() {
        assertThat(razorpay.book(payment("payment.failed", "failed", 0, 1)).summary())
                .isEqualTo("FAILED 0 0 0");
    }

    @Test
    void failureEndsAnEarlierHoldAndNotALateOne() {
        var failed = payment("payment.failed", "failed", 0, 5);

        assertThat(inAnyOrder(razorpay, payment("payment.authorized", "authorized", 0, 1), failed))
                .isEqualTo("FAILED 0 0 0");
        assertThat(inAnyOrder(razorpay, payment("payment.authorized", "authorized", 0, 5), failed))
                .isEqualTo("AUTHORIZED 0 0 0");
    }

    @Test
    void openDisputeTakesNoMoney() {
        assertThat(inAnyOrder(
                        razorpay, payment("payment.captured", "captured", 0, 3), dispute("created", "open", 0, 50)))
                .isEqualTo("SUCCEEDED 5000 0 0");
    }

    @Test
    void runningTotalStandsInForARefundWhoseEventIsLost() {
        assertThat(razorpay.book(refund("processed", "rfnd_2", "processed", 700, 2200, 30))
                        .summary())
                .isEqualTo("PARTIALLY_REFUNDED 5000 2200 0");
    }

    @Test
    void refundOfAnUncapturedPaymentOnlyCancelsIt() {
        ObjectNode release = refund("processed", "rfnd_1", "processed", 5000, 5000, 9);
        release.withObject("/payload/payment/entity").put("status", "refunded").put("captured", false);

        assertThat(inAnyOrder(razorpay, payment("payment.authorized", "authorized", 0, 2), release))
                .isEqualTo("CANCELED 0 0 0");
    }

    @Test
    void aHoldIsReleasedAsSoonAsItsRefundIsMade() {
        ObjectNode release = refund("created", "rfnd_1", "processed", 5000, 0, 9);
        release.withObject("/payload/payment/entity")
                .put("status", "authorized")
                .put("captured", false);

        assertThat(inAnyOrder(razorpay, payment("payment.authorized", "authorized", 0, 2), release))
                .isEqualTo("CANCELED 0 0 0");
    }

    @Test
    void whatRazorpayHasDeductedIsBookedBeforeTheDisputeIsLost() {
        assertThat(inAnyOrder(razorpay, dispute("created", "open", 2000, 50))).isEqualTo("SUCCEEDED 5000 0 2000");
        assertThat(inAnyOrder(razorpay, dispute("created", "open", 2000, 50), dispute("won", "won", 0, 60)))
                .isEqualTo("SUCCEEDED 5000 0 0");
    }

    @Test
    void aRefundDoesNotDateTheCaptureThatItRepeats() {
        int day = 86_400;
        ObjectNode refund = refund("processed", "rfnd_1", "processed", 700, 700, 40 * day);
        refund.withObject("/payload/payment/entity").put("created_at", START);

        assertThat(razorpay.book(refund).byDay()).isEqualTo("0: CAPTURE 5000, 40: REFUND 700");
        assertThat(razorpay.book(refund, payment("payment.captured", "captured", 0, 2 * day))
                        .byDay())
                .isEqualTo("2: CAPTURE 5000, 40: REFUND 700");
    }

    @Test
    void eventIdHeaderNeitherMakesNorHidesAnEvent() {
        Request captured = razorpay.sign(payment("payment.captured", "captured", 0, 3));
        Request downtime = razorpay.sign(
                json(
                        "{'event': 'payment.downtime.started', 'payload': {'payment.downtime': {'entity': {'id': 'down_1'}}}}"));

        assertThat(idUnder("copy", captured))
                .isEqualTo(idUnder("original", captured))
                .isNotEqualTo(idUnder("original", downtime));
        assertThat(idUnder("copy", downtime)).isEqualTo(idUnder("original", downtime));
    }

    @Test
    void orderIdIsTheNoteThenTheReceiptThenRazorpaysOwn() {
        ObjectNode captured = payment("payment.captured", "captured", 0, 3);
        ObjectNode paid = payment("order.paid", "captured", 0, 3);
        paid.withObject("/payload/order/entity").put("receipt", "R-1");
        ObjectNode noted = payment("payment.authorized", "authorized", 0, 2);
        noted.withObject("/payload/payment/entity").putObject("notes").put("order_id", "A-17");

        assertThat(razorpay.book(captured).orderId()).isEqualTo("order_1");
        assertThat(razorpay.book(paid, captured).orderId()).isEqualTo("R-1");
        assertThat(razorpay.book(noted, paid, captured).orderId()).isEqualTo("A-17");
    }

    private String idUnder(String header, Request request) {
        Map<String, String> headers = new HashMap<>(request.headers());
        headers.put("X-Razorpay-Event-Id", header);
        return razorpay.events(new Request(headers, request.body())).get(0).id();
    }

    private static ObjectNode payment(String type, String status, int refunded, int second) {
        return json("""
                {'event': '%s', 'created_at': %d, 'payload': {'payment': {'entity': {'id': 'pay_1', 'status': '%s', 'captured': true,
                 'amount': 5000, 'currency': 'INR', 'amount_refunded': %d, 'order_id': 'order_1', 'notes': []}}}}""", type, START + second, status, refunded);
    }

    private static ObjectNode refund(String action, String id, String status, int amount, int total, int second) {
        ObjectNode event = payment("refund." + action, "captured", total, second);
        event.withObject("/payload/refund/entity")
                .put("id", id)
                .put("payment_id", "pay_1")
                .put("status", status)
                .put("amount", amount)
                .put("currency", "INR");
        return event;
    }

    private static ObjectNode dispute(String action, String status, int deducted, int second) {
        ObjectNode event = payment("payment.dispute." + action, "captured", 0, second);
        event.withObject("/payload/dispute/entity")
                .put("id", "disp_1")
                .put("payment_id", "pay_1")
                .put("status", status)
                .put("phase", "chargeback")
                .put("amount", 2000)
                .put("amount_deducted", deducted)
                .put("currency", "INR");
        return event;
    }
}
