package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Reading;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaddleTest {
    private final Endpoint paddle = Fixtures.of("paddle");
    private final ObjectNode paid = transaction("paid", "paid", 4);

    @Test
    void wholeLife() {
        assertThat(inAnyOrder(
                        paddle,
                        transaction("created", "draft", 1),
                        transaction("payment_failed", "ready", 2),
                        transaction("past_due", "past_due", 3),
                        paid,
                        transaction("completed", "completed", 5),
                        adjustment("adj_1", "refund", "pending_approval", 1500, 10),
                        adjustment("adj_1", "refund", "approved", 1500, 11),
                        adjustment("adj_2", "refund", "pending_approval", 700, 12),
                        adjustment("adj_2", "refund", "rejected", 700, 13),
                        adjustment("adj_3", "credit", "approved", 100, 14),
                        adjustment("adj_4", "chargeback_warning", "approved", 3500, 20),
                        adjustment("adj_5", "chargeback", "approved", 3500, 21)))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1500 3500");
    }

    @Test
    void reversalCountsOnceInEitherFormOrBoth() {
        ObjectNode chargeback = adjustment("adj_1", "chargeback", "approved", 5000, 10);
        ObjectNode reversal = adjustment("adj_2", "chargeback_reverse", "approved", 5000, 20);
        ObjectNode reversed = adjustment("adj_1", "chargeback", "reversed", 5000, 21);

        assertThat(inAnyOrder(paddle, paid, chargeback, reversal)).isEqualTo("SUCCEEDED 5000 0 0");
        assertThat(inAnyOrder(paddle, paid, chargeback, reversed)).isEqualTo("SUCCEEDED 5000 0 0");
        assertThat(inAnyOrder(paddle, paid, chargeback, reversal, reversed)).isEqualTo("SUCCEEDED 5000 0 0");
        assertThat(inAnyOrder(
                        paddle, paid, chargeback, reversal, adjustment("adj_3", "chargeback", "approved", 5000, 30)))
                .isEqualTo("SUCCEEDED 5000 0 5000");
    }

    @Test
    void partialReversalLeavesTheRest() {
        assertThat(inAnyOrder(
                        paddle,
                        paid,
                        adjustment("adj_1", "chargeback", "approved", 5000, 10),
                        adjustment("adj_2", "chargeback_reverse", "approved", 2000, 20)))
                .isEqualTo("SUCCEEDED 5000 0 3000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Each adjustment is its action, its status and its day. "w" stands for chargeback_warning.
            w approved 10                                                 | 5000 | 10: CHARGEBACK 5000
            w approved 10, w_reverse approved 40                          | 0    | 10: CHARGEBACK 5000, 40: CHARGEBACK -5000
            w approved 10, w reversed 40                                  | 0    | 10: CHARGEBACK 5000, 40: CHARGEBACK -5000
            w approved 10, w_reverse approved 40, w reversed 41           | 0    | 10: CHARGEBACK 5000, 40: CHARGEBACK -5000
            w approved 10, chargeback approved 40                         | 5000 | 10: CHARGEBACK 5000
            w approved 10, chargeback approved 40, w_reverse approved 41  | 5000 | 10: CHARGEBACK 5000
            w approved 10, chargeback approved 40, w reversed 41          | 5000 | 10: CHARGEBACK 5000
            w approved 10, w_reverse approved 20, chargeback approved 40  | 5000 | 10: CHARGEBACK 5000, 20: CHARGEBACK -5000, 40: CHARGEBACK 5000
            w approved 10, chargeback approved 20, chargeback_reverse approved 40 | 0 | 10: CHARGEBACK 5000, 40: CHARGEBACK -5000
            chargeback approved 10, chargeback_reverse approved 20, w approved 40 | 5000 | 10: CHARGEBACK 5000, 20: CHARGEBACK -5000, 40: CHARGEBACK 5000
            """)
    void aWarningTakesTheMoneyOnce(String story, long chargedBack, String byDay) {
        JsonNode[] events = Stream.concat(
                        Stream.of(paid), Stream.of(story.split(", ", -1)).map(step -> {
                            String[] words = step.replaceFirst("^w", "chargeback_warning")
                                    .split(" ", -1);
                            return adjustment(words[0], words[0], words[1], 5000, Integer.parseInt(words[2]));
                        }))
                .toArray(JsonNode[]::new);

        assertThat(inAnyOrder(paddle, events)).isEqualTo("SUCCEEDED 5000 0 " + chargedBack);
        assertThat(paddle.book(events).byDay()).isEqualTo("4: CAPTURE 5000, " + byDay);
    }

    @Test
    void laterReportsDateTheMoneyByWhenItMoved() {
        ObjectNode revised = transaction("revised", "completed", 60);
        revised.withArray("/data/payments").addObject().put("captured_at", NOW.toString());
        ObjectNode reversed = adjustment("adj_1", "chargeback", "reversed", 5000, 70);
        reversed.withObject("/data")
                .put("created_at", NOW.plus(Duration.ofDays(20)).toString());

        assertThat(paddle.book(revised, reversed).byDay())
                .isEqualTo("0: CAPTURE 5000, 20: CHARGEBACK 5000, 70: CHARGEBACK -5000");
    }

    @ParameterizedTest
    @CsvSource({"chargeback", "chargeback_warning"})
    void twoChargebacksOfOneAmountAreADoubtWhereBothCouldStand(String action) {
        ObjectNode first = adjustment("adj_1", action, "approved", 2000, 10);
        ObjectNode second = adjustment("adj_2", action, "approved", 2000, 30);

        assertThat(paddle.book(paid, first, second).payment().doubts())
                .singleElement()
                .asString()
                .contains("several chargebacks");
        assertThat(inAnyOrder(
                        paddle, paid, first, adjustment("adj_3", action + "_reverse", "approved", 2000, 20), second))
                .isEqualTo("SUCCEEDED 5000 0 2000");
    }

    @Test
    void transactionWithNothingToPayIsNoPayment() {
        paid.withObject("/data/details/totals").put("grand_total", "0");

        assertThat(paddle.read(paid)).singleElement().isInstanceOf(Reading.Ignored.class);
    }

    @Test
    void anyH1MayMatchAndAnExpiredSecretHidesNoOther() {
        Request current = paddle.sign(paid);
        String old = Fixtures.of("paddle", Fixtures.OTHER_SECRET)
                .sign(paid)
                .header("Paddle-Signature")
                .replaceFirst(".*;", "");
        Endpoint rotated = Fixtures.of(
                "paddle", "[{value: %s, expires: 2020-01-01}, %s]".formatted(Fixtures.OTHER_SECRET, Fixtures.SECRET));

        assertThat(rotated.authentic(new Request(
                                Map.of("paddle-signature", current.header("Paddle-Signature") + ";" + old),
                                current.body()))
                        .secret())
                .isEqualTo(2);
    }

    private static ObjectNode transaction(String action, String status, int day) {
        return event(
                "transaction." + action,
                day,
                json(
                        "{'id': 'txn_1', 'status': '%s', 'currency_code': 'USD', 'details': {'totals': {'total': '5400', 'grand_total': '5000'}}}",
                        status));
    }

    private static ObjectNode adjustment(String id, String action, String status, int total, int day) {
        return event(
                "adjustment.created",
                day,
                json(
                        "{'id': '%s', 'transaction_id': 'txn_1', 'action': '%s', 'status': '%s', 'currency_code': 'USD', 'totals': {'total': '%d'}}",
                        id, action, status, total));
    }

    private static ObjectNode event(String type, int day, JsonNode data) {
        return json(
                "{'event_id': 'evt_%d', 'event_type': '%s', 'occurred_at': '%s', 'data': %s}",
                day, type, NOW.plus(Duration.ofDays(day)), data);
    }
}
