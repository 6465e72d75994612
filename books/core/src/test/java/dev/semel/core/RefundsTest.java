package dev.semel.core;

import static dev.semel.core.Given.at;
import static dev.semel.core.Given.eur;
import static dev.semel.core.Given.paid;
import static dev.semel.core.Given.payment;
import static dev.semel.core.Given.refund;
import static dev.semel.core.Given.refundedTotal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fact.Outcome;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefundsTest {
    @Test
    void refundsAddUpByTheirIds() {
        Fact first = refund("a", 2500, Outcome.SUCCEEDED, 10, 10);

        assertThat(payment(paid(5000), first).state()).isEqualTo(PaymentState.PARTIALLY_REFUNDED);
        assertThat(payment(paid(5000), first, refund("b", 2500, Outcome.SUCCEEDED, 10, 10))
                        .state())
                .isEqualTo(PaymentState.REFUNDED);
    }

    @Test
    void runningTotalsAreLowerBounds() {
        assertThat(refunded(
                        refundedTotal(1000, 10), refundedTotal(1500, 20), refund("a", 1000, Outcome.SUCCEEDED, 10, 10)))
                .isEqualTo(1500);
    }

    @Test
    void pendingRefundIsBookedOnceItSucceeds() {
        Fact pending = refund("a", 1500, Outcome.PENDING, 10, 10);

        assertThat(payment(paid(5000), pending).refunds())
                .extracting(Payment.Refund::state)
                .containsExactly(RefundState.PENDING);
        assertThat(refunded(pending, refundedTotal(1500, 10))).isZero();
        assertThat(refunded(pending, refundedTotal(1500, 10), refund("a", 1500, Outcome.SUCCEEDED, 10, 90)))
                .isEqualTo(1500);
    }

    @Test
    void refundThatFailsLeavesTheTotalThatHeldIt() {
        assertThat(refunded(
                        refund("a", 1500, Outcome.SUCCEEDED, 10, 10),
                        refundedTotal(1500, 10),
                        refund("a", 1500, Outcome.UNDONE, 10, 90)))
                .isZero();
    }

    @ParameterizedTest(name = "the provider then reports a total of {0}")
    @ValueSource(longs = {700, 2200})
    void refundAfterAFailedOneCountsWhetherOrNotTheTotalFell(long total) {
        assertThat(refunded(
                        refundedTotal(1500, 10),
                        refund("a", 1500, Outcome.UNDONE, 10, 90),
                        refund("b", 700, Outcome.SUCCEEDED, 200, 200),
                        refundedTotal(total, 200)))
                .isEqualTo(700);
    }

    @Test
    void unnamedSecondTryOfAFailedRefundCounts() {
        assertThat(refunded(
                        refundedTotal(1500, 10), refund("a", 1500, Outcome.UNDONE, 10, 90), refundedTotal(1500, 200)))
                .isEqualTo(1500);
    }

    @Test
    void releaseOfUncapturedMoneyIsNoRefund() {
        Payment payment = payment(
                paid(3000),
                new Fact.Released(eur(2000), at(0)),
                refund("release", 2000, Outcome.SUCCEEDED, 0, 0),
                refund("real", 2000, Outcome.SUCCEEDED, 90, 90));

        assertThat(payment.totals().refunded()).isEqualTo(2000);
        assertThat(payment.refunds()).extracting(Payment.Refund::providerId).containsExactly("real");
    }

    @Test
    void earlyRefundIsADoubtUntilItsCaptureArrives() {
        Fact early = refund("a", 1500, Outcome.SUCCEEDED, 10, 10);

        assertThat(payment(early).doubts()).containsExactly("more was refunded than captured");
        assertThat(payment(early, paid(5000)).doubts()).isEmpty();
    }

    private static long refunded(Fact... facts) {
        return payment(Stream.concat(Stream.of(paid(5000)), Stream.of(facts)).toArray(Fact[]::new))
                .totals()
                .refunded();
    }
}
