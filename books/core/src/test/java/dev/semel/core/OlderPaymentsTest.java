package dev.semel.core;

import static dev.semel.core.Given.at;
import static dev.semel.core.Given.dispute;
import static dev.semel.core.Given.eur;
import static dev.semel.core.Given.paid;
import static dev.semel.core.Given.payment;
import static dev.semel.core.Given.reached;
import static dev.semel.core.Given.refund;
import static dev.semel.core.Given.refundedTotal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The source starts, and the file is exported, at second 100. */
class OlderPaymentsTest {
    private static final Fact START = new Fact.Start(false, at(100));
    private static final Fact AMOUNT = new Fact.Requested(eur(5000), false, at(0));
    private static final Fact CAPTURED = opening(Movement.CAPTURE, 5000);
    private static final Fact REFUNDED = opening(Movement.REFUND, 1000);

    private static Fact opening(Movement movement, long amount) {
        return new Fact.Opening(movement, eur(amount), at(100), at(100), at(0));
    }

    private static Fact refundAt(String id, long amount, int second) {
        return refund(id, amount, Outcome.SUCCEEDED, second, second);
    }

    private static Fact captureAt(String id, long amount, Outcome outcome, int second) {
        return new Fact.Capture(id, eur(amount), outcome, at(second));
    }

    private static long refundedWithoutDoubt(Fact... facts) {
        Payment payment = payment(facts);
        assertThat(payment.doubts()).isEmpty();
        return payment.totals().refunded();
    }

    @Test
    void refundOfAPaymentThatNobodyReportedIsBookedAndMarkedWithoutADoubt() {
        Payment payment = payment(START, refundAt("R", 700, 200));
        assertThat(payment.incompleteHistory()).isTrue();
        assertThat(payment.imported()).isFalse();
        assertThat(payment.totals().refunded()).isEqualTo(700);
        assertThat(payment.doubts()).isEmpty();
        assertThat(payment(refundAt("R", 700, 200)).doubts()).isNotEmpty();
    }

    @Test
    void markGoesWhenTheBeginningWasOnlyLate() {
        Payment payment = payment(START, refundAt("R", 700, 200), reached(Stage.AUTHORIZED, 150));
        assertThat(payment.incompleteHistory()).isFalse();
        assertThat(payment.doubts()).containsExactly("more was refunded than captured");
    }

    @Test
    void olderPaymentWhoseCaptureIsStatedMustStillAddUp() {
        Payment payment = payment(START, paid(500), refundAt("R", 700, 200));
        assertThat(payment.incompleteHistory()).isTrue();
        assertThat(payment.doubts()).containsExactly("more was refunded than captured");
    }

    @Test
    void laterRefundComesOnTopOfTheImportedTotalAndAnEarlierOneDoesNot() {
        assertThat(refundedWithoutDoubt(CAPTURED, REFUNDED, refundAt("new", 1000, 100)))
                .isEqualTo(2000);
        assertThat(refundedWithoutDoubt(CAPTURED, REFUNDED, refundAt("old", 400, 99)))
                .isEqualTo(1000);
        assertThat(refundedWithoutDoubt(
                        CAPTURED,
                        REFUNDED,
                        refundAt("old", 400, 99),
                        refundAt("new", 300, 200),
                        refundedTotal(1300, 200)))
                .isEqualTo(1300);
    }

    @Test
    void importedRefundThatFailsLaterComesOffOnce() {
        assertThat(refundedWithoutDoubt(CAPTURED, REFUNDED, refund("old", 400, Outcome.UNDONE, 50, 200)))
                .isEqualTo(600);
        assertThat(refundedWithoutDoubt(CAPTURED, REFUNDED, refund("old", 400, Outcome.UNDONE, 50, 60)))
                .isEqualTo(1000);
        assertThat(refundedWithoutDoubt(
                        CAPTURED, REFUNDED, refundAt("new", 400, 150), refund("new", 400, Outcome.UNDONE, 200, 200)))
                .isEqualTo(1000);
    }

    @Test
    void pendingRefundIsNotBookedThroughARunningTotal() {
        assertThat(refundedWithoutDoubt(
                        CAPTURED, REFUNDED, refund("new", 300, Outcome.PENDING, 200, 200), refundedTotal(1300, 200)))
                .isEqualTo(1000);
    }

    @Test
    void undatedFailureIsADoubtAndNotAGuess() {
        Payment payment = payment(CAPTURED, REFUNDED, refund("R", 400, Outcome.UNDONE, 200, 200));
        assertThat(payment.totals().refunded()).isEqualTo(1000);
        assertThat(payment.doubts()).singleElement().asString().contains("--as-of");
    }

    @Test
    void refundMadeAroundAnUnstatedExportIsADoubtUntilATotalSettlesIt() {
        Fact vague = new Fact.Opening(Movement.REFUND, eur(1000), at(50), at(100), at(0));
        Payment payment = payment(CAPTURED, vague, refundAt("R", 400, 70));
        assertThat(payment.totals().refunded()).isEqualTo(1000);
        assertThat(payment.doubts()).hasSize(1);
        assertThat(refundedWithoutDoubt(CAPTURED, vague, refundAt("R", 400, 70), refundedTotal(1400, 70)))
                .isEqualTo(1400);
        assertThat(refundedWithoutDoubt(CAPTURED, vague, refundAt("large", 1500, 70)))
                .isEqualTo(2500);
    }

    @Test
    void lateReportOfWhatWasImportedInFullDoesNotCountAgain() {
        assertThat(refundedWithoutDoubt(CAPTURED, opening(Movement.REFUND, 5000), refundAt("R", 5000, 200)))
                .isEqualTo(5000);
        Payment payment = payment(AMOUNT, CAPTURED, captureAt("C", 5000, Outcome.SUCCEEDED, 200));
        assertThat(payment.totals().captured()).isEqualTo(5000);
        assertThat(payment.doubts()).isEmpty();
    }

    @Test
    void paymentInFlightTakesItsRemainingCaptures() {
        Payment payment = payment(
                AMOUNT,
                opening(Movement.CAPTURE, 3000),
                captureAt("old", 3000, Outcome.SUCCEEDED, 50),
                captureAt("new", 2000, Outcome.SUCCEEDED, 200));
        assertThat(payment.totals().captured()).isEqualTo(5000);
        assertThat(payment.imported()).isTrue();
        assertThat(payment(
                                AMOUNT,
                                CAPTURED,
                                captureAt("C", 5000, Outcome.SUCCEEDED, 50),
                                captureAt("C", 5000, Outcome.UNDONE, 200))
                        .totals()
                        .captured())
                .isZero();
    }

    @Test
    void importedChargebackFollowsItsDispute() {
        Fact chargedBack = opening(Movement.CHARGEBACK, 5000);
        assertThat(payment(CAPTURED, chargedBack).totals().chargedBack()).isEqualTo(5000);
        assertThat(payment(CAPTURED, chargedBack, dispute("D", 5000, DisputeState.LOST, Funds.WITHDRAWN, 200))
                        .totals()
                        .chargedBack())
                .isEqualTo(5000);
        assertThat(payment(CAPTURED, chargedBack, dispute("D", 5000, DisputeState.LOST, Funds.UNSTATED, 200))
                        .totals()
                        .chargedBack())
                .isEqualTo(5000);
        assertThat(payment(CAPTURED, chargedBack, dispute("D", 5000, DisputeState.WON, Funds.CLEARED, 200))
                        .totals()
                        .chargedBack())
                .isZero();
    }

    @Test
    void secondDisputeComesOnTopOrIsADoubt() {
        Fact chargedBack = opening(Movement.CHARGEBACK, 1000);
        assertThat(payment(CAPTURED, chargedBack, dispute("D", 2000, DisputeState.OPEN, Funds.WITHDRAWN, 200))
                        .totals()
                        .chargedBack())
                .isEqualTo(3000);
        assertThat(payment(CAPTURED, chargedBack, dispute("D", 1000, DisputeState.OPEN, Funds.WITHDRAWN, 200))
                        .doubts())
                .hasSize(1);
    }

    @Test
    void anyExportAndAnyStartGiveTheTrueTotal() {
        Random random = new Random(9);
        for (int run = 0; run < 500; run++) {
            int start = random.nextInt(100);
            List<Fact> facts = new ArrayList<>(List.of(CAPTURED));
            long exported = 0;
            long truth = 0;
            for (int i = 0; i < 6; i++) {
                long amount = 100L * (1 + random.nextInt(4));
                int made = random.nextInt(200);
                int failed = random.nextInt(3) == 0 ? made + 1 + random.nextInt(100) : Integer.MAX_VALUE;
                exported += made < 100 && failed >= 100 ? amount : 0;
                truth += failed == Integer.MAX_VALUE ? amount : 0;
                if (made >= start) {
                    facts.add(refundAt("R" + i, amount, made));
                }
                if (failed >= start && failed != Integer.MAX_VALUE) {
                    facts.add(refund("R" + i, amount, Outcome.UNDONE, made, failed));
                }
            }
            facts.add(opening(Movement.REFUND, exported));
            assertThat(refundedWithoutDoubt(facts.toArray(Fact[]::new)))
                    .as("run %d: %s", run, facts)
                    .isEqualTo(truth);
        }
    }
}
