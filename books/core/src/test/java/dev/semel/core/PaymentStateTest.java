package dev.semel.core;

import static dev.semel.core.Given.at;
import static dev.semel.core.Given.capture;
import static dev.semel.core.Given.capturedTotal;
import static dev.semel.core.Given.eur;
import static dev.semel.core.Given.paid;
import static dev.semel.core.Given.payment;
import static dev.semel.core.Given.reached;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fact.Basis;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PaymentStateTest {
    @ParameterizedTest
    @CsvSource({
        "CANCELED, AUTHORIZED",
        "AUTHORIZED, FAILED",
        "FAILED, CREATED",
        "PROCESSING, CREATED",
        "PROCESSING, UNKNOWN",
        "FAILED, UNKNOWN"
    })
    void strongerStageOutranksALaterWeakerOne(Stage stronger, Stage weaker) {
        assertThat(payment(reached(stronger, 0), reached(weaker, 60)).state().name())
                .isEqualTo(stronger.name());
    }

    @ParameterizedTest
    @EnumSource
    void capturedMoneyOutranksEveryStage(Stage stage) {
        assertThat(payment(paid(5000), reached(stage, 60)).state()).isEqualTo(PaymentState.SUCCEEDED);
    }

    @ParameterizedTest
    @CsvSource({"9, FAILED", "10, FAILED", "11, PROCESSING"})
    void onlyStrictlyLaterProgressEndsAFailure(int second, PaymentState state) {
        assertThat(payment(reached(Stage.FAILED, 10), reached(Stage.PROCESSING, second))
                        .state())
                .isEqualTo(state);
    }

    @Test
    void noReplyIsUnknownAndNotFailed() {
        assertThat(payment(reached(Stage.CREATED, 0), reached(Stage.UNKNOWN, 1)).state())
                .isEqualTo(PaymentState.UNKNOWN);
    }

    @Test
    void namedCapturesAddUpAndTotalsDoNot() {
        Payment payment = payment(
                capture("a", 2000, Outcome.SUCCEEDED),
                capture("b", 1000, Outcome.SUCCEEDED),
                capture("c", 900, Outcome.REJECTED),
                paid(2000),
                paid(3000));

        assertThat(payment.totals().captured()).isEqualTo(3000);
    }

    @Test
    void undoneCaptureLeavesThePaymentAuthorized() {
        for (Fact captured : List.of(capture("a", 5000, Outcome.SUCCEEDED), capturedTotal(5000, Basis.ASSUMED))) {
            Payment payment = payment(captured, capture("a", 5000, Outcome.UNDONE));

            assertThat(payment.state()).isEqualTo(PaymentState.AUTHORIZED);
            assertThat(payment.totals().captured()).isZero();
        }
    }

    @Test
    void failureOfAnUnknownCaptureIsADoubt() {
        Payment payment = payment(capture("a", 5000, Outcome.SUCCEEDED), capture("b", 5000, Outcome.UNDONE));

        assertThat(payment.totals().captured()).isEqualTo(5000);
        assertThat(payment.doubts()).singleElement().asString().contains("never reported");
    }

    @Test
    void partialCaptureKeepsTheAmountAskedFor() {
        Payment payment = payment(
                new Fact.Requested(eur(5000), false, at(0)), new Fact.Requested(eur(1), true, at(9)), paid(3000));

        assertThat(payment.amount()).isEqualTo(5000);
        assertThat(payment.totals().captured()).isEqualTo(3000);
    }

    @Test
    void moneyInAnotherCurrencyIsADoubtAndNeverAdded() {
        Payment payment =
                payment(paid(5000), new Fact.Refund("r", Money.of(100, "USD"), Outcome.SUCCEEDED, at(1), at(1)));

        assertThat(payment.totals()).isEqualTo(new Totals(null, Money.currency("EUR"), 5000, 0, 0));
        assertThat(payment.doubts()).singleElement().asString().contains("another currency");
    }
}
