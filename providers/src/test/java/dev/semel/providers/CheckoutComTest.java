package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Movement;
import dev.semel.core.Reading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckoutComTest {
    private final Endpoint checkout = Fixtures.of("checkout", "key");

    @Test
    void acceptsASignatureThatOpenSslMade() {
        Request request = new Request(
                Map.of("cko-signature", "9f28dbba03ccfc83e4128d449a4c62254af53eb2feca9c0e9b5f7518972e3570"),
                "{\"id\":\"evt_1\",\"type\":\"card_verified\"}".getBytes(UTF_8));

        assertThat(checkout.events(request)).extracting(Event::id).containsExactly("evt_1");
    }

    @Test
    void equalActionsAddUpAndTheirTotalsDoNot() {
        JsonNode[] life = {
            action(0, "approved", "a", 5000, 0, 0),
            action(1, "captured", "c1", 2000, 2000, 0),
            action(2, "captured", "c2", 2000, 4000, 0),
            action(3, "capture_declined", "c3", 1000, 4000, 0),
            action(4, "refund_pending", "r1", 500, 4000, 0),
            action(5, "refunded", "r1", 500, 4000, 500),
            action(6, "refund_declined", "r2", 700, 4000, 500),
            action(7, "refunded", "r3", 500, 4000, 1000)
        };

        assertThat(inAnyOrder(checkout, life)).isEqualTo("PARTIALLY_REFUNDED 4000 1000 0");
        assertThat(checkout.book(life).byDay())
                .isEqualTo("1: CAPTURE 2000, 2: CAPTURE 2000, 5: REFUND 500, 7: REFUND 500");
    }

    @Test
    void theTotalsMakeUpForLostEvents() {
        assertThat(inAnyOrder(checkout, action(7, "refunded", "r3", 500, 4000, 1000)))
                .isEqualTo("PARTIALLY_REFUNDED 4000 1000 0");
        assertThat(inAnyOrder(checkout, action(2, "captured", "c2", 2000, 4000, 0)))
                .isEqualTo("SUCCEEDED 4000 0 0");
    }

    @Test
    void aTotalThatHeldARefundWhichWasThenDeclinedCountsWithoutIt() {
        assertThat(inAnyOrder(
                        checkout,
                        action(1, "captured", "c", 5000, 5000, 0),
                        action(2, "refund_pending", "r1", 700, 5000, 700),
                        action(3, "refunded", "r2", 500, 5000, 1200),
                        action(4, "refund_declined", "r1", 700, 5000, 500)))
                .isEqualTo("PARTIALLY_REFUNDED 5000 500 0");
    }

    @ParameterizedTest
    @CsvSource({
        "pending declined, FAILED",
        "pending expired, CANCELED",
        "approved voided, CANCELED",
        "approved void_declined capture_declined, AUTHORIZED",
        "pending capture_pending, PROCESSING",
        "pending capture_pending capture_declined, FAILED"
    })
    void aPaymentThatIsNotCapturedBooksNothing(String types, String state) {
        String[] each = types.split(" ", -1);

        assertThat(inAnyOrder(
                        checkout,
                        IntStream.range(0, each.length)
                                .mapToObj(i -> action(i, each[i], "a" + i, 5000, 0, 0))
                                .toArray(JsonNode[]::new)))
                .isEqualTo(state + " 0 0 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            received evidence_required evidence_submitted lost | 1: CHARGEBACK 3000
            received evidence_required won                     | 1: CHARGEBACK 3000, 3: CHARGEBACK -3000
            evidence_required canceled                         | 1: CHARGEBACK 3000, 2: CHARGEBACK -3000
            received lost arbitration_sent_to_scheme arbitration_won | 1: CHARGEBACK 3000, 4: CHARGEBACK -3000
            received won evidence_required accepted | 1: CHARGEBACK 3000, 2: CHARGEBACK -3000, 3: CHARGEBACK 3000
            expired                                            | 1: CHARGEBACK 3000
            resolved                                           |
            """)
    void aDisputeIsBookedOnThePaymentThatItNames(String types, String days) {
        List<JsonNode> events = new ArrayList<>(List.of(action(0, "captured", "c", 5000, 5000, 0)));
        Stream.of(types.split(" ", -1)).forEach(type -> events.add(dispute(events.size(), type)));
        JsonNode[] life = events.toArray(JsonNode[]::new);

        assertThat(inAnyOrder(checkout, life)).startsWith("SUCCEEDED 5000 0");
        assertThat(checkout.book(life).byDay()).isEqualTo("0: CAPTURE 5000" + (days == null ? "" : ", " + days));
        assertThat(checkout.identify(life[1]).subject()).isEqualTo("pay_1");
    }

    @Test
    void aWinWithoutAnAmountReturnsWhatWasTaken() {
        ObjectNode won = dispute(2, "won");
        won.withObject("/data").remove("amount");

        assertThat(inAnyOrder(checkout, action(0, "captured", "c", 5000, 5000, 0), dispute(1, "received"), won))
                .isEqualTo("SUCCEEDED 5000 0 0");
    }

    @Test
    void rapidDisputeResolutionIsACase() {
        ObjectNode resolved = dispute(1, "resolved");
        resolved.withObject("/data").put("resolved_reason", "rapid_dispute_resolution");

        assertThat(checkout.read(resolved)).first().isInstanceOf(Reading.Unreadable.class);
    }

    @Test
    void aReturnedDebitTakesItsMoneyAndAReturnedPayoutIsNoPayment() {
        ObjectNode returned = action(3, "returned", "x", 5000, 5000, 0);
        assertThat(inAnyOrder(checkout, action(0, "captured", "c", 5000, 5000, 0), returned))
                .isEqualTo("SUCCEEDED 5000 0 5000");

        returned.withObject("/data/destination").put("type", "bank_account");
        assertThat(checkout.read(returned)).singleElement().isInstanceOf(Reading.Unreadable.class);
        assertThat(checkout.read(returned.put("type", "payment_pending")))
                .singleElement()
                .isInstanceOf(Reading.Ignored.class);
    }

    @ParameterizedTest
    @CsvSource({"CLP, 500000, 5000", "ISK, 5000, 5000", "UGX, 5000, 5000", "KWD, 5010, 5010"})
    void onlyChileanPesosAreConverted(String currency, long written, long booked) {
        ObjectNode captured = action(0, "captured", "c", written, written, 0);
        captured.withObject("/data").put("currency", currency);

        assertThat(checkout.book(captured).sum(Movement.CAPTURE)).isEqualTo(booked);
    }

    @Test
    void aFractionOfAPesoAndAnActionBeyondItsTotalAreCases() {
        ObjectNode fraction = action(0, "captured", "c", 5050, 5050, 0);
        fraction.withObject("/data").put("currency", "CLP");

        assertThat(checkout.read(fraction))
                .containsExactly(new Reading.Unreadable("data.amount is not a whole number of CLP minor units"));
        assertThat(checkout.read(action(0, "refunded", "r", 900, 5000, 500)))
                .containsExactly(new Reading.Unreadable("data.amount is more than data.balances.total_refunded"));
    }

    private static ObjectNode action(int day, String type, String action, long amount, long captured, long refunded) {
        return json(
                """
                {'id': 'evt_%d', 'type': 'payment_%s', 'created_on': '%s', 'data': {'id': 'pay_1', 'action_id': 'act_%s',
                 'amount': %d, 'currency': 'EUR', 'processed_on': '%s', 'balances': {'total_captured': %d, 'total_refunded': %d}}}""",
                day,
                type,
                NOW.plus(Duration.ofDays(day + 1)),
                action,
                amount,
                NOW.plus(Duration.ofDays(day)),
                captured,
                refunded);
    }

    private static ObjectNode dispute(int day, String type) {
        return json(
                "{'id': 'evt_%d', 'type': 'dispute_%s', 'timestamp': '%s', 'data': {'id': 'dsp_1', 'payment_id': 'pay_1', 'amount': 3000, 'currency': 'EUR'}}",
                day, type, NOW.plus(Duration.ofDays(day)));
    }

    /** From copies of Checkout.com's list: its gateway and dispute groups, and some of each other group. */
    @Nested
    class Types extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return checkout;
        }

        @Override
        String documentedTypes() {
            return """
                    3ds_card_enrolled action_required aml_verification_created authentication_approved authorization_approved
                    bank_account_updated batch_successful batch_unsuccessful card_updated card_verification_declined
                    card_verified digital_card_activated dispute_accepted dispute_arbitration_evidence_submitted
                    dispute_arbitration_lost dispute_arbitration_sent_to_scheme dispute_arbitration_won dispute_canceled
                    dispute_evidence_acknowledged_by_scheme dispute_evidence_required dispute_evidence_submitted
                    dispute_expired dispute_lost dispute_received dispute_resolved dispute_won face_authentication_created
                    fraud_reported full_dd_passed id_document_verification_created identity_verification_created
                    issuer_reversal_processed issuing_chargeback_processed match_passed network_token_update payment_approved
                    payment_authentication_failed payment_authorization_increment_declined payment_authorization_incremented
                    payment_authorized payment_canceled payment_capture_declined payment_capture_pending payment_captured
                    payment_compliance_review payment_declined payment_expired payment_instrument_created payment_optimized
                    payment_paid payment_pending payment_refund_declined payment_refund_pending payment_refunded
                    payment_retry_scheduled payment_returned payment_void_declined payment_voided payments_disabled
                    payments_enabled payouts_disabled payouts_enabled request_for_information_received status_changed
                    sub_entity_created transfer_status_changed vmss_passed""";
        }

        @Override
        JsonNode event(String type) {
            ObjectNode event = action(0, "", "a", 500, 5000, 500).put("type", type);
            event.withObject("/data").put("payment_id", "pay_1");
            return event;
        }
    }
}
