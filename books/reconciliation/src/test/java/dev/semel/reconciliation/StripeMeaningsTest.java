package dev.semel.reconciliation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.sandbox.Gateway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Stripe's report and Stripe's events tell the same story of disputes in parts, released holds and transfers. */
class StripeMeaningsTest {
    private static final long PAID_AT = 1_772_366_400;
    private static final String HEADER = "balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,"
            + "source_id,payment_intent_id,customer_facing_amount,customer_facing_currency\n";
    private static final Desk DESK = new Desk(Gateway.STRIPE);

    @AfterAll
    static void close() {
        DESK.close();
    }

    @Test
    void eachPartOfADisputeHasItsLine() {
        DESK.deliver(charge("a", "succeeded", 0, 10_000, 0), dispute("a", "eur", -10_000, 3_000));

        assertAllMatch(
                3,
                line("a1", 0, "eur,100.00,0.00,100.00,charge,ch_a,pi_a,,"),
                line("a2", 1, "eur,-100.00,15.00,-115.00,dispute,du_a,pi_a,,"),
                line("a3", 2, "eur,30.00,0.00,30.00,dispute_reversal,du_a,pi_a,,"));
    }

    @Test
    void disputeSettledInAnotherCurrencyMatchesInThePaymentsOwn() {
        DESK.deliver(charge("b", "succeeded", 0, 10_000, 0), dispute("b", "usd", -11_000, 3_300));

        assertAllMatch(
                3,
                line("b1", 0, "usd,108.00,0.00,108.00,charge,ch_b,pi_b,100.00,eur"),
                line("b2", 1, "usd,-110.00,15.00,-125.00,dispute,du_b,pi_b,-100.00,eur"),
                line("b3", 2, "usd,33.00,0.00,33.00,dispute_reversal,du_b,pi_b,30.00,eur"));
    }

    @Test
    void releasedRestIsNoRefundOnEitherSide() {
        DESK.deliver(
                charge("c", "captured", 0, 7_000, 3_000),
                charge("c", "refunded", 1, 7_000, 4_000),
                charge("c", "refunded", 2, 7_000, 6_000));

        assertAllMatch(
                4,
                line("c1", 0, "eur,100.00,0.00,100.00,charge,ch_c,pi_c,,"),
                line("c2", 0, "eur,-30.00,0.00,-30.00,partial_capture_reversal,re_c0,pi_c,,"),
                line("c3", 1, "eur,-10.00,0.00,-10.00,refund,re_c1,pi_c,,"),
                line("c4", 2, "eur,-20.00,0.00,-20.00,refund,re_c2,pi_c,,"));
    }

    @Test
    void platformsReportHasOneSaleAndOneRefund() {
        DESK.deliver(
                charge("d", "refunded", 1, 10_000, 2_000),
                event("d_seller", "payment.created", 0, """
                                {"object": "charge", "id": "py_d", "source_transfer": "tr_d", "status": "succeeded",
                                 "captured": true, "amount": 10000, "currency": "eur"}""").replaceFirst("\\{", "{\"account\": \"acct_seller\","));

        assertAllMatch(
                2,
                line("d1", 0, "eur,100.00,0.00,100.00,charge,ch_d,pi_d,,"),
                line("d2", 0, "eur,-100.00,0.00,-100.00,transfer,tr_d,pi_d,,"),
                line("d3", 0, "eur,10.00,0.00,10.00,platform_earning,fee_d,,,"),
                line("d4", 1, "eur,-20.00,0.00,-20.00,refund,re_d,pi_d,,"),
                line("d5", 1, "eur,20.00,0.00,20.00,transfer_reversal,tr_d,pi_d,,"));
        assertThat(DESK.payments()).extracting("providerId").doesNotContain("py_d");
    }

    @Test
    void sellersSideOfATransferCannotBeAcceptedAsASecondSale() {
        Desk.Run run = DESK.reconcile(HEADER + line("e1", 0, "eur,90.00,0.00,90.00,charge,py_e,,,"));
        String missing = run.discrepancies().stream()
                .filter(found -> "py_e".equals(found.providerId()))
                .findFirst()
                .orElseThrow()
                .caseId();

        assertThatThrownBy(() -> DESK.accept(missing)).hasMessageContaining("may be a Connect transfer");
        assertThat(DESK.payments()).extracting("providerId").doesNotContain("py_e");
    }

    private static void assertAllMatch(int matched, String... lines) {
        Desk.Run run = DESK.reconcile(HEADER + String.join("", lines));

        assertThat(run.found()).isEmpty();
        assertThat(run.number("matched")).isEqualTo(matched);
    }

    private static String line(String id, int day, String rest) {
        return "txn_%s,2026-03-0%d 12:00:00,%s\n".formatted(id, day + 1, rest);
    }

    private static String charge(String n, String action, int day, long captured, long refunded) {
        return event(n + action + day, "charge." + action, day, """
                {"object": "charge", "id": "ch_%1$s", "payment_intent": "pi_%1$s", "status": "succeeded", "captured": true,
                 "amount": 10000, "amount_captured": %2$d, "amount_refunded": %3$d, "currency": "eur", "created": %4$d}""".formatted(n, captured, refunded, PAID_AT));
    }

    private static String dispute(String n, String balanceCurrency, long taken, long returned) {
        return event(n + "closed", "charge.dispute.closed", 3, """
                {"object": "dispute", "id": "du_%1$s", "payment_intent": "pi_%1$s", "status": "lost", "amount": 10000,
                 "currency": "eur", "balance_transactions": [
                   {"id": "txn_%1$s2", "currency": "%2$s", "amount": %3$d, "created": %4$d},
                   {"id": "txn_%1$s3", "currency": "%2$s", "amount": %5$d, "created": %6$d}]}""".formatted(
                        n, balanceCurrency, taken, onDay(1), returned, onDay(2)));
    }

    private static String event(String id, String type, int day, String object) {
        return """
                {"id": "evt_%s", "type": "%s", "created": %d, "api_version": "2025-03-31.basil", "data": {"object": %s}}""".formatted(id, type, onDay(day), object);
    }

    private static long onDay(int day) {
        return PAID_AT + day * 86_400L;
    }
}
