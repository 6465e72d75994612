package dev.semel.providers;

import static dev.semel.providers.StripeBodies.dispute;
import static dev.semel.providers.StripeBodies.event;
import static dev.semel.providers.StripeBodies.intent;
import static dev.semel.providers.StripeBodies.object;
import static dev.semel.providers.StripeJournal.DAY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.DisputeState;
import dev.semel.core.Payment;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Disputes of a payment of 50.00 EUR. */
class StripeDisputesTest {
    private final ObjectNode taken = moved("txn_1", -5000, 10);

    @Test
    void partlyWonDisputeReturnsItsPartOnItsOwnDay() {
        ObjectNode back = moved("txn_2", 1500, 35);

        assertThat(chargebacks(
                        report("created", 10, "needs_response", taken),
                        report("funds_withdrawn", 10, "needs_response", taken),
                        report("funds_reinstated", 35, "under_review", taken, back),
                        report("closed", 70, "lost", back, taken)))
                .containsExactly("day 10 chargeback 5000", "day 35 chargeback -1500");
    }

    @Test
    void lastEventAloneGivesEveryDate() {
        assertThat(chargebacks(report("closed", 70, "won", taken, moved("txn_2", 5000, 69))))
                .containsExactly("day 10 chargeback 5000", "day 69 chargeback -5000");
    }

    @Test
    void lateWinReturnsTheMoneyOfALostDispute() {
        StripeJournal journal = journal(
                report("closed", 40, "lost", taken), report("closed", 150, "won", taken, moved("txn_2", 5000, 150)));

        assertThat(journal.movements()).endsWith("day 10 chargeback 5000", "day 150 chargeback -5000");
        assertThat(journal.payment().disputes())
                .containsExactly(new Payment.Dispute("du_1", 5000, 0, DisputeState.WON));
    }

    @Test
    void winCountsUntilItsTransactionIsListed() {
        ObjectNode won = report("closed", 40, "won", taken);

        assertThat(chargebacks(won)).containsExactly("day 10 chargeback 5000", "day 40 chargeback -5000");
        assertThat(chargebacks(won, report("funds_reinstated", 41, "won", taken, moved("txn_2", 4000, 41))))
                .containsExactly("day 10 chargeback 5000", "day 41 chargeback -4000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"warning_needs_response", "warning_closed", "charge_refunded", "prevented", "lost", "won"})
    void withoutTransactionsNothingWasTaken(String status) {
        StripeJournal journal = journal(report("created", 5, "needs_response"), report("closed", 9, status));

        assertThat(journal.movements()).containsExactly("day 0 capture 5000");
        assertThat(journal.payment().doubts()).isEmpty();
    }

    @Test
    void inquiryTakesMoneyWhenItBecomesAChargeback() {
        assertThat(chargebacks(
                        report("created", 2, "warning_needs_response"),
                        report("funds_withdrawn", 10, "needs_response", taken)))
                .containsExactly("day 10 chargeback 5000");
    }

    @Test
    void feesAreNoChargeback() {
        ObjectNode feeOnly = moved("txn_2", 0, 12).put("fee", 1500).put("net", -1500);
        ObjectNode feeAsAmount = moved("txn_3", -1500, 13).put("reporting_category", "fee");

        assertThat(chargebacks(
                        report("closed", 40, "lost", taken.put("fee", 2000).put("net", -7000), feeOnly, feeAsAmount)))
                .containsExactly("day 10 chargeback 5000");
    }

    @Test
    void disputesOfOneChargeAddUp() {
        ObjectNode second = report("created", 20, "needs_response", moved("txn_2", -5000, 20));
        second.withObject("/data/object").put("id", "du_2");

        assertThat(chargebacks(second, report("closed", 30, "won", taken, moved("txn_3", 5000, 30))))
                .containsExactly("day 10 chargeback 5000", "day 20 chargeback 5000", "day 30 chargeback -5000");
    }

    @ParameterizedTest
    @CsvSource({
        // The rate has moved, and the whole is still the whole.
        "won, usd, 5400, 1.08, 5250, 1.05, 5000",
        "won, usd, 5400, , 5600, , 5000",
        "under_review, usd, 5400, 1.08, 5250, 1.05, 5000",
        "lost, usd, 5400, 1.08, 1575, 1.05, 1500",
        "under_review, usd, 5400, , 5400, , 5000",
        "lost, jpy, 8000, 1.6, 2550, 1.7, 1500"
    })
    void anotherSettlementCurrencyIsBookedInThePaymentsOwn(
            String status, String currency, long out, BigDecimal rateOut, long in, BigDecimal rateIn, long returned) {
        StripeJournal journal = journal(report(
                "funds_reinstated",
                40,
                status,
                moved("txn_1", -out, 10).put("currency", currency).put("exchange_rate", rateOut),
                moved("txn_2", in, 40).put("currency", currency).put("exchange_rate", rateIn)));

        assertThat(journal.movements()).endsWith("day 10 chargeback 5000", "day 40 chargeback -" + returned);
        assertThat(journal.payment().doubts()).isEmpty();
    }

    @Test
    void partReturnedAtAnUnstatedRateIsInDoubtUnlessTheDisputeIsWon() {
        ObjectNode out = moved("txn_1", -5400, 10).put("currency", "usd");
        ObjectNode back = moved("txn_2", 1620, 40).put("currency", "usd");
        ObjectNode partly = report("funds_reinstated", 40, "under_review", out, back);
        ObjectNode won =
                report("closed", 60, "won", out, back, moved("txn_3", 3700, 60).put("currency", "usd"));

        assertThat(chargebacks(partly)).containsExactly("day 10 chargeback 5000", "day 40 chargeback -1500");
        assertThat(journal(partly).payment().doubts())
                .singleElement()
                .asString()
                .contains("no exchange rate");
        assertThat(journal(partly, won).payment().totals().chargedBack()).isZero();
        assertThat(journal(partly, won).payment().doubts()).isEmpty();
    }

    @Test
    void flawedTransactionIsUnreadable() {
        assertThat(Endpoint.stripe().read(report("created", 10, "lost", taken.put("amount", "many"))))
                .singleElement()
                .asString()
                .contains("data.object.balance_transactions[].amount is not a whole number");
    }

    private static List<String> chargebacks(ObjectNode... reports) {
        return journal(reports).movements().stream()
                .filter(movement -> movement.contains("chargeback"))
                .toList();
    }

    private static StripeJournal journal(ObjectNode... reports) {
        ObjectNode paid = event("payment_intent.succeeded", 0, intent("succeeded", 5000));
        return StripeJournal.of(
                Stream.concat(Stream.of(reports), Stream.of(paid)).toList());
    }

    private static ObjectNode report(String action, int day, String status, ObjectNode... transactions) {
        ObjectNode dispute = dispute("du_1", status, 5000);
        dispute.putArray("balance_transactions").addAll(List.of(transactions));
        return event("charge.dispute." + action, day * DAY, dispute);
    }

    private static ObjectNode moved(String id, long amount, int day) {
        return object("balance_transaction", id)
                .put("amount", amount)
                .put("reporting_category", amount > 0 ? "dispute_reversal" : "dispute")
                .put("created", Endpoint.NOW.getEpochSecond() + (long) day * DAY);
    }
}
