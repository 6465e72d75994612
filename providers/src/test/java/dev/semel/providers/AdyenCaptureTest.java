package dev.semel.providers;

import static dev.semel.providers.AdyenBodies.authorisation;
import static dev.semel.providers.AdyenBodies.modification;
import static dev.semel.providers.AdyenBodies.notification;
import static dev.semel.providers.AdyenBodies.onDay;
import static dev.semel.providers.Fixtures.inAnyOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.OperationKind;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether an authorisation of 5000 is money. */
class AdyenCaptureTest {
    private static final String PAID = "SUCCEEDED 5000 0 0";
    private static final String HELD = "AUTHORIZED 0 0 0";

    private final Endpoint automatic = Endpoint.adyen("automatic");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # method            | operations            | paid on a manual account | on an automatic one
            ideal               | REFUND                | true  | true
            ideal               |                       | true  | true
            trustly             | CANCEL CAPTURE REFUND | true  | true
            directEbanking      |                       | true  | true
            wechatpayQR         |                       | true  | true
            alipay_hk           |                       | true  | true
            onlineBanking_PL    |                       | true  | true
            bankTransfer_IBAN   |                       | true  | true
            bcmc_mobile         |                       | true  | true
            bcmc                | CANCEL CAPTURE REFUND | false | true
            a_method_of_2030    | REFUND                | true  | true
            a_method_of_2030    |                       | false | true
            sepadirectdebit     | CANCEL REFUND         | true  | true
            sepadirectdebit     | CANCEL CAPTURE REFUND | false | true
            visa                | CANCEL CAPTURE REFUND | false | true
            paypal              |                       | false | true
            klarna              | CANCEL CAPTURE REFUND | false | false
            klarna_paynow       |                       | false | false
            klarna_account      | REFUND                | true  | true
            afterpay_default    |                       | false | false
            ratepay_directdebit |                       | false | false
            affirm              |                       | false | false
            riverty_account     |                       | false | false
            afterpaytouch       | CANCEL CAPTURE REFUND | false | true
            afterpaytouch_US    |                       | false | true
            givex               |                       | false | true
            touchngo            |                       | true  | true
            """)
    void operationsAndMethodOutrankTheAccount(String method, String operations, boolean onManual, boolean onAutomatic) {
        ObjectNode item = by(method);
        if (operations != null) {
            Stream.of(operations.split(" ", -1)).forEach(item.putArray("operations")::add);
        }

        assertThat(Endpoint.adyen("manual").book(notification(item)).summary()).isEqualTo(onManual ? PAID : HELD);
        assertThat(automatic.book(notification(item)).summary()).isEqualTo(onAutomatic ? PAID : HELD);
    }

    @Test
    void settingsNameExceptionsForAMethodAndItsVariants() {
        Endpoint adyen = Endpoint.adyen(
                "automatic, capture-by-method: {klarna: automatic, klarna_b2b: manual, PayPal: manual, ideal: manual}");
        ObjectNode onlyRefundable = by("paypal");
        onlyRefundable.putArray("operations").add("REFUND");

        assertThat(Stream.of(by("klarna_account"), by("visa"), onlyRefundable))
                .allSatisfy(item ->
                        assertThat(adyen.book(notification(item)).summary()).isEqualTo(PAID));
        assertThat(Stream.of(by("klarna_b2b"), by("paypal"), by("ideal")))
                .allSatisfy(item ->
                        assertThat(adyen.book(notification(item)).summary()).isEqualTo(HELD));
        assertThatThrownBy(() -> Endpoint.adyen("manual, capture-by-method: {klarna: soon}"))
                .hasMessageContaining("capture-by-method.klarna");
    }

    @ParameterizedTest
    @ValueSource(strings = {"facilypay_3x", "clearpay", "zip", "walley_b2b"})
    void anAutomaticAccountDoesNotGuessAtInstalments(String method) {
        ObjectNode authorised = onDay(0, by(method));
        Books unsure = automatic.book(authorised);

        assertThat(unsure.summary()).isEqualTo(HELD);
        assertThat(unsure.payment().doubts()).singleElement().asString().contains("capture-by-method");
        // inAnyOrder also requires that no doubt is left.
        assertThat(inAnyOrder(automatic, authorised, onDay(2, modification("CAPTURE", "C", 5000))))
                .isEqualTo(PAID);
        assertThat(inAnyOrder(automatic, authorised, onDay(2, modification("CANCELLATION", "X", 5000))))
                .isEqualTo("CANCELED 0 0 0");
        assertThat(inAnyOrder(Endpoint.adyen("manual"), authorised)).isEqualTo(HELD);
        assertThat(inAnyOrder(Endpoint.adyen("automatic, capture-by-method: {" + method + ": automatic}"), authorised))
                .isEqualTo(PAID);
    }

    @Test
    void anExceptionCanBeginOnADate() {
        Endpoint adyen =
                Endpoint.adyen("manual, capture-by-method: {klarna: manual, klarna-from: {2026-03-05: automatic}}");

        assertThat(adyen.book(onDay(0, by("klarna"))).summary()).isEqualTo(HELD);
        assertThat(adyen.book(onDay(9, by("klarna"))).summary()).isEqualTo(PAID);
    }

    @Test
    void aCallThatAskedForAHoldGetsOneWhereTheMethodHasOne() {
        String call = OperationKind.AUTHORIZATION.id("shop", "key");

        assertThat(automatic
                        .book(notification(by("visa").put("merchantReference", call)))
                        .summary())
                .isEqualTo(HELD);
        assertThat(automatic
                        .book(notification(by("ideal").put("merchantReference", call)))
                        .summary())
                .isEqualTo(PAID);
    }

    @ParameterizedTest
    @ValueSource(strings = {"klarna", "visa", "ideal"})
    void capturesThatFollowGiveTheAmountAndTheDates(String method) {
        ObjectNode[] events = {
            onDay(0, by(method)),
            onDay(2, modification("CAPTURE", "C", 2000)),
            onDay(40, modification("CAPTURE", "D", 1000))
        };

        assertThat(inAnyOrder(automatic, events)).isEqualTo("SUCCEEDED 3000 0 0");
        assertThat(automatic.book(events).byDay()).isEqualTo("2: CAPTURE 2000, 40: CAPTURE 1000");
    }

    @Test
    void anAdjustmentShowsThatTheMerchantCaptures() {
        assertThat(inAnyOrder(
                        automatic, onDay(0, by("visa")), onDay(1, modification("AUTHORISATION_ADJUSTMENT", "A", 7000))))
                .isEqualTo(HELD);
    }

    @ParameterizedTest
    @CsvSource({"sepadirectdebit, FAILED", "ach, FAILED", "trustly, FAILED", "visa, AUTHORIZED"})
    void aFailedCaptureLeavesAHoldOnlyWhereThereWasOne(String method, String state) {
        ObjectNode failure = modification("CAPTURE_FAILED", "C", 5000);
        failure.remove("paymentMethod");
        ObjectNode[] events = {onDay(0, by(method)), onDay(3, failure)};

        assertThat(inAnyOrder(automatic, events)).isEqualTo(state + " 0 0 0");
        assertThat(automatic.book(events).byDay()).isEqualTo("0: CAPTURE 5000, 3: CAPTURE -5000");
    }

    @ParameterizedTest
    @CsvSource({"C, Transaction Recaptured", "C, Transaction Auto-recaptured", "D, Transaction Recaptured", "D, ''"})
    void aCaptureAfterAFailedAutomaticOneIsBookedOnItsOwnDate(String reference, String reason) {
        ObjectNode[] events = {
            onDay(0, by("visa")),
            onDay(3, modification("CAPTURE_FAILED", "C", 5000)),
            onDay(8, modification("CAPTURE", reference, 5000).put("reason", reason))
        };

        assertThat(inAnyOrder(automatic, events)).isEqualTo(PAID);
        assertThat(automatic.book(events).byDay()).isEqualTo("0: CAPTURE 5000, 3: CAPTURE -5000, 8: CAPTURE 5000");
    }

    @Test
    void anExpiryAfterAFailedAutomaticCaptureLeavesThePastAsItWas() {
        ObjectNode[] events = {
            onDay(0, by("visa")),
            onDay(3, modification("CAPTURE_FAILED", "C", 5000)),
            onDay(28, modification("EXPIRE", "X", 5000))
        };

        assertThat(inAnyOrder(automatic, events)).isEqualTo("CANCELED 0 0 0");
        assertThat(automatic.book(events).byDay()).isEqualTo("0: CAPTURE 5000, 3: CAPTURE -5000");
    }

    @Test
    void aRecaptureCountsOnceAndCanFailInItsTurn() {
        ObjectNode again = onDay(8, modification("CAPTURE", "D", 5000).put("reason", "Transaction Recaptured"));
        Endpoint manual = Endpoint.adyen("manual");

        assertThat(inAnyOrder(manual, onDay(0, by("visa")), again)).isEqualTo(PAID);
        assertThat(inAnyOrder(manual, onDay(0, by("visa")), again, onDay(9, modification("CAPTURE_FAILED", "D", 5000))))
                .isEqualTo(HELD);
    }

    @ParameterizedTest
    @CsvSource({"EXPIRE", "TECHNICAL_CANCEL", "CANCELLATION"})
    void anInvoiceThatIsNeverCapturedEndsWithoutMoney(String code) {
        ObjectNode[] events = {onDay(0, by("klarna")), onDay(28, modification(code, "X", 5000))};

        assertThat(inAnyOrder(automatic, events)).isEqualTo("CANCELED 0 0 0");
        assertThat(automatic.book(events).byDay()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'operations': 'REFUND'                                  | SUCCEEDED
            'operations': 'CANCEL, CAPTURE, REFUND'                 | AUTHORIZED
            'operations': [['CAPTURE'], {'a': 1}, null, 'REFUND']   | SUCCEEDED
            'operations': {'REFUND': true}, 'paymentMethod': [1, 2] | AUTHORIZED
            'operations': [], 'paymentMethod': {'type': 'ideal'}    | AUTHORIZED
            """)
    void noShapeOfTheseFieldsRefusesAnEvent(String fields, String state) {
        ObjectNode item = Fixtures.json("{%s}", fields).setAll(authorisation(5000));

        assertThat(Endpoint.adyen("manual").book(notification(item)).summary()).startsWith(state);
    }

    private static ObjectNode by(String method) {
        return authorisation(5000).put("paymentMethod", method);
    }
}
