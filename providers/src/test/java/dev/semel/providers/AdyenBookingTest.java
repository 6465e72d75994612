package dev.semel.providers;

import static dev.semel.providers.AdyenBodies.authorisation;
import static dev.semel.providers.AdyenBodies.item;
import static dev.semel.providers.AdyenBodies.modification;
import static dev.semel.providers.AdyenBodies.notification;
import static dev.semel.providers.AdyenBodies.onDay;
import static dev.semel.providers.StripeBodies.refund;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.Reading;
import dev.semel.core.Totals;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdyenBookingTest {
    private final Endpoint adyen = Endpoint.adyen("manual");

    /** After an authorisation of 5000, each step is a code, its own reference and an amount; "!" marks success=false. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            manual    | !CANCELLATION X 5000                                     | AUTHORIZED 0 0 0
            manual    | !CAPTURE C 5000                                          | AUTHORIZED 0 0 0
            manual    | CAPTURE C 2000, CAPTURE D 2000, EXPIRE X 5000            | SUCCEEDED 4000 0 0
            manual    | CAPTURE C 5000, CAPTURE_FAILED C 5000                    | AUTHORIZED 0 0 0
            manual    | CAPTURE C 5000, REFUND R 1500, !REFUND S 4000            | PARTIALLY_REFUNDED 5000 1500 0
            manual    | CAPTURE C 5000, REFUND R 1500, REFUND_FAILED R 1500      | SUCCEEDED 5000 0 0
            automatic | CAPTURE C 5000                                           | SUCCEEDED 5000 0 0
            automatic | CAPTURE_FAILED C 5000                                    | AUTHORIZED 0 0 0
            automatic | CANCELLATION X 5000                                      | CANCELED 0 0 0
            automatic | REFUND R 5000, REFUNDED_REVERSED R 5000                  | SUCCEEDED 5000 0 0
            automatic | NOTIFICATION_OF_CHARGEBACK D 5000                        | SUCCEEDED 5000 0 0
            automatic | CHARGEBACK D 5000, DISPUTE_DEFENSE_PERIOD_ENDED D 5000   | SUCCEEDED 5000 0 5000
            automatic | CHARGEBACK_REVERSED D 5000, CHARGEBACK D 5000            | SUCCEEDED 5000 0 0
            automatic | CHARGEBACK D 5000, SECOND_CHARGEBACK D 5000              | SUCCEEDED 5000 0 5000
            automatic | CHARGEBACK D 5000, PREARBITRATION_WON D 5000             | SUCCEEDED 5000 0 0
            automatic | CHARGEBACK D 5000, PREARBITRATION_OPEN D 5000            | SUCCEEDED 5000 0 5000
            automatic | CHARGEBACK D 5000, PREARBITRATION_ISSUER_WITHDRAWN D 5000 | SUCCEEDED 5000 0 0
            """)
    void modificationsAddUp(String capture, String steps, String summary) {
        Stream<ObjectNode> items = Stream.of(steps.split(", ", -1)).map(step -> {
            String[] words = step.replace("!", "").split(" ", -1);
            return modification(words[0], words[1], Long.parseLong(words[2]))
                    .put("success", String.valueOf(!step.startsWith("!")));
        });
        ObjectNode body = notification(
                Stream.concat(Stream.of(authorisation(5000)), items).toArray(ObjectNode[]::new));

        assertThat(Endpoint.adyen(capture).book(body).summary()).isEqualTo(summary);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DISPUTE", "PAY"})
    void reversalWithoutOriginalReferenceFindsItsChargeback(String pspReference) {
        ObjectNode body = notification(
                item("CHARGEBACK_REVERSED", pspReference, 5000, "EUR"),
                authorisation(5000),
                modification("CHARGEBACK", "DISPUTE", 5000));

        assertThat(Endpoint.adyen("automatic").book(body).summary()).isEqualTo("SUCCEEDED 5000 0 0");
    }

    @Test
    void aSecondChargebackTakesTheMoneyAgainOnItsOwnDate() {
        ObjectNode[] events = {
            onDay(0, authorisation(5000)),
            onDay(10, modification("CHARGEBACK", "D", 5000)),
            onDay(40, modification("CHARGEBACK_REVERSED", "D", 5000)),
            onDay(50, modification("PREARBITRATION_OPEN", "D", 5000)),
            onDay(69, modification("PREARBITRATION_ACCEPTED", "D", 5000)),
            onDay(70, modification("SECOND_CHARGEBACK", "D", 5000))
        };

        assertThat(Fixtures.inAnyOrder(Endpoint.adyen("automatic"), events)).isEqualTo("SUCCEEDED 5000 0 5000");
        assertThat(Endpoint.adyen("automatic").book(events).byDay())
                .isEqualTo("0: CAPTURE 5000, 10: CHARGEBACK 5000, 40: CHARGEBACK -5000, 70: CHARGEBACK 5000");
    }

    @ParameterizedTest
    @CsvSource({
        "REFUND, REFUND_FAILED, OTHER, 1500, matches no refund",
        "REFUND, REFUNDED_REVERSED, X, 500, matches no refund",
        "CHARGEBACK, CHARGEBACK_REVERSED, OTHER, 1500, matches no chargeback",
        "NOTIFICATION_OF_CHARGEBACK, PREARBITRATION_LOST, X, 1500, a dispute was lost"
    })
    void anOutcomeThatFitsNothingIsADoubt(String first, String outcome, String reference, long amount, String doubt) {
        Books books = Endpoint.adyen("automatic")
                .book(
                        onDay(0, authorisation(5000)),
                        onDay(1, modification("REFUND", "EARLIER", 100)),
                        onDay(2, modification(first, "X", 1500)),
                        onDay(3, modification(outcome, reference, amount)));

        assertThat(books.payment().doubts()).singleElement().asString().contains(doubt);
    }

    @Test
    void anUnreferencedRefundIsACaseUnlessItWasRefused() {
        ObjectNode refund = item("REFUND_WITH_DATA", "R", 4500, "EUR");

        assertThat(adyen.read(notification(refund)))
                .containsExactly(new Reading.Unreadable(
                        "an unreferenced refund pays money out and belongs to no payment", true));
        assertThat(adyen.read(notification(refund.put("success", "false"))))
                .singleElement()
                .isInstanceOf(Reading.Ignored.class);
    }

    @Test
    void cancelOrRefundIsNeverGuessed() {
        ObjectNode either = modification("CANCEL_OR_REFUND", "X", 5000);
        assertThat(adyen.read(notification(either))).singleElement().isInstanceOf(Reading.Unreadable.class);

        either.putObject("additionalData").put("modification.action", "refund");
        assertThat(adyen.book(notification(modification("CAPTURE", "C", 5000), either))
                        .summary())
                .isEqualTo("REFUNDED 5000 5000 0");
    }

    @ParameterizedTest
    @CsvSource({
        "EUR, 5000,",
        "JPY, 5000,",
        "KWD, 5000,",
        "UGX, 5000,",
        "ISK, 50, 5000",
        "CLP, 50, 5000",
        "CVE, 500000, 5000",
        "IDR, 500000, 5000"
    })
    void amountsBecomeIsoMinorUnits(String currency, long iso, Long kept) {
        ObjectNode body = notification(item("AUTHORISATION", "PAY", 5000, currency));

        assertThat(Endpoint.adyen("automatic").book(body).payment().totals())
                .isEqualTo(new Totals("ShopECOM", Money.currency(currency), iso, 0, 0));
        assertThat(((Reading.AboutPayment) adyen.read(body).get(0)).providerAmount())
                .isEqualTo(kept);
    }

    @Test
    void paymentsReferenceOutranksAModifications() {
        ObjectNode refund = modification("REFUND", "R", 1)
                .put("merchantReference", "return-9")
                .put("eventDate", "2026-04-01T00:00:00Z");

        assertThat(adyen.book(notification(authorisation(5000), refund)).orderId())
                .isEqualTo("A-17");
    }

    @Test
    void otherModesAndUnrelatedCodesAreIgnored() {
        assertThat(adyen.read(notification(authorisation(5000)).put("live", "true")))
                .containsExactly(new Reading.Ignored("a live event at a test source"));
        assertThat(adyen.read(notification(item("REPORT_AVAILABLE", "report.csv", 0, ""))))
                .singleElement()
                .isInstanceOf(Reading.Ignored.class);
    }

    @ParameterizedTest
    @CsvSource({"-4242, EUR, amount.value", "4242, ISK, amount.value", "1, 4242, amount.currency"})
    void causeNamesTheFieldAndNeverItsValue(long value, String currency, String field) {
        assertThat(adyen.read(notification(item("AUTHORISATION", "PAY", value, currency))))
                .singleElement()
                .isInstanceOfSatisfying(
                        Reading.Unreadable.class,
                        reading -> assertThat(reading.cause()).startsWith(field).doesNotContain("4242"));
    }

    @Test
    void adjustmentOutranksItsAuthorisationWhateverTheDates() {
        ObjectNode retried = authorisation(5000).put("eventDate", "2026-03-02T00:00:00Z");

        assertThat(Endpoint.adyen("manual")
                        .book(notification(modification("AUTHORISATION_ADJUSTMENT", "ADJ", 3000), retried))
                        .payment()
                        .amount())
                .isEqualTo(3000);
    }

    @Test
    void cancellationNeedsNoAmount() {
        ObjectNode cancellation = modification("CANCELLATION", "X", 0);
        cancellation.remove("amount");

        assertThat(Endpoint.adyen("manual")
                        .book(notification(authorisation(5000), cancellation))
                        .summary())
                .isEqualTo("CANCELED 0 0 0");
    }

    @Test
    void webhookOutranksWhatTheReplyPresumedAndNamesALongOrder() {
        String operation = OperationKind.PAYMENT.id("shop", "key");
        ObjectNode item = authorisation(5000).put("merchantReference", operation);
        item.withObject("/additionalData").put("metadata.order_id", "an-order-with-a-long-name");
        Fact presumed = new Fact.CapturedTotal(Money.of(5000, "EUR"), Fact.Basis.PRESUMED, Endpoint.NOW);
        Function<String, Payment> under = mode -> Payment.derive(
                "P",
                Stream.concat(
                                Stream.of(presumed),
                                ((Reading.AboutPayment) Endpoint.adyen(mode)
                                                .read(notification(item))
                                                .get(0))
                                        .facts().stream())
                        .toList());

        assertThat(Payment.derive("P", List.of(presumed)).totals().captured()).isEqualTo(5000);
        assertThat(under.apply("automatic").totals().captured()).isEqualTo(5000);
        assertThat(under.apply("manual").state()).isEqualTo(PaymentState.AUTHORIZED);
        assertThat(under.apply("manual").references())
                .containsEntry(Fact.ReferenceKind.ORDER, "an-order-with-a-long-name");
    }
}
