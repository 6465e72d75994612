package dev.semel.core;

import static dev.semel.core.Given.at;
import static dev.semel.core.Given.dispute;
import static dev.semel.core.Given.eur;
import static dev.semel.core.Given.paid;
import static dev.semel.core.Given.payment;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fact.Funds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisputesTest {
    private final Fact opened = dispute("a", 3000, DisputeState.OPEN, Funds.WITHDRAWN, 10);

    @Test
    void disputeCountsOnceAndLeavesTheStateAlone() {
        Payment payment = payment(paid(5000), opened, dispute("a", 3000, DisputeState.LOST, Funds.WITHDRAWN, 20));

        assertThat(payment.state()).isEqualTo(PaymentState.SUCCEEDED);
        assertThat(payment.disputes()).containsExactly(new Payment.Dispute("a", 3000, 3000, DisputeState.LOST));
    }

    @ParameterizedTest
    @CsvSource({"9, 3000", "10, 0", "11, 0"})
    void winEndsOnlyAChargebackThatIsNotLater(int second, long chargedBack) {
        assertThat(payment(paid(5000), opened, dispute("a", 3000, DisputeState.WON, Funds.CLEARED, second))
                        .totals()
                        .chargedBack())
                .isEqualTo(chargedBack);
    }

    @Test
    void eachDisputeCountsByItsOwnId() {
        Payment payment = payment(
                paid(5000),
                opened,
                dispute("b", 500, DisputeState.OPEN, Funds.WITHDRAWN, 10),
                dispute("c", 700, DisputeState.INQUIRY, Funds.UNSTATED, 10),
                dispute("d", 900, DisputeState.WON, Funds.CLEARED, 20));

        assertThat(payment.totals().chargedBack()).isEqualTo(3500);
    }

    @Test
    void secondChargebackFollowsAReversal() {
        Payment payment = payment(
                paid(5000),
                opened,
                dispute("a", 3000, DisputeState.OPEN, Funds.RETURNED, 20),
                dispute("a", 3200, DisputeState.LOST, Funds.WITHDRAWN, 30));

        assertThat(payment.totals().chargedBack()).isEqualTo(3200);
    }

    @Test
    void reportThatFitsTwoDisputesIsNotGuessed() {
        Fact reversal = new Fact.Dispute("PAY", eur(3000), DisputeState.OPEN, Funds.RETURNED, 0, true, at(20));
        Payment payment =
                payment(paid(9000), opened, dispute("b", 3000, DisputeState.OPEN, Funds.WITHDRAWN, 10), reversal);

        assertThat(payment.totals().chargedBack()).isEqualTo(6000);
        assertThat(payment.doubts()).singleElement().asString().contains("fits several");
    }
}
