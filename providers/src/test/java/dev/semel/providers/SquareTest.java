package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Reading;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SquareTest {
    private final Endpoint square = Fixtures.of("square");

    @Test
    void wholeLifeWithItsTip() {
        assertThat(inAnyOrder(
                        square,
                        payment("APPROVED", 0, 1),
                        payment("COMPLETED", 0, 2),
                        payment("COMPLETED", 0, 3),
                        refund("R1", "PENDING", 1500, 10),
                        payment("COMPLETED", 1500, 11),
                        refund("R1", "COMPLETED", 1500, 20),
                        refund("R2", "PENDING", 700, 30),
                        payment("COMPLETED", 2200, 31),
                        refund("R2", "FAILED", 700, 40),
                        dispute("INQUIRY_EVIDENCE_REQUIRED", 50),
                        dispute("EVIDENCE_REQUIRED", 60),
                        dispute("LOST", 70)))
                .isEqualTo("PARTIALLY_REFUNDED 5500 1500 2000");
    }

    @ParameterizedTest
    @CsvSource({
        "PENDING, PROCESSING 0",
        "APPROVED, AUTHORIZED 0",
        "COMPLETED, SUCCEEDED 5500",
        "CANCELED, CANCELED 0",
        "FAILED, FAILED 0"
    })
    void statusCarriesTheMeaning(String status, String books) {
        assertThat(square.book(payment(status, 0, 1).put("type", "payment.created"))
                        .summary())
                .isEqualTo(books + " 0 0");
    }

    @ParameterizedTest
    @CsvSource({
        "INQUIRY_PROCESSING, INQUIRY_CLOSED, 0",
        "EVIDENCE_REQUIRED, PROCESSING, 2000",
        "PROCESSING, WON, 0",
        "EVIDENCE_REQUIRED, ACCEPTED, 2000"
    })
    void moneyIsWithheldUnlessItIsAnInquiryOrWon(String first, String last, long chargedBack) {
        assertThat(inAnyOrder(square, payment("COMPLETED", 0, 1), dispute(first, 2), dispute(last, 3)))
                .isEqualTo("SUCCEEDED 5500 0 " + chargedBack);
    }

    @Test
    void aPaymentThatFailsHoldsNothingAndKeepsNothing() {
        ObjectNode declined = payment("FAILED", 0, 2);
        declined.withObject("/data/object/payment").put("source_type", "CARD");
        ObjectNode returned = payment("FAILED", 0, 5 * 86_400);
        returned.withObject("/data/object/payment").put("source_type", "BANK_ACCOUNT");

        assertThat(inAnyOrder(square, payment("APPROVED", 0, 1), declined)).isEqualTo("FAILED 0 0 0");
        assertThat(inAnyOrder(square, payment("APPROVED", 0, 1), payment("CANCELED", 0, 2)))
                .isEqualTo("CANCELED 0 0 0");
        assertThat(inAnyOrder(square, payment("COMPLETED", 0, 1), returned)).isEqualTo("FAILED 0 0 0");
        assertThat(square.book(returned, payment("COMPLETED", 0, 1)).byDay())
                .isEqualTo("0: CAPTURE 5500, 5: CAPTURE -5500");
    }

    @Test
    void aLaterUpdateDatesTheCaptureByTheCardsTimeline() {
        ObjectNode updated = payment("COMPLETED", 0, 40 * 86_400);
        updated.withObject("/data/object/payment/card_details/card_payment_timeline")
                .put("captured_at", NOW.toString());

        assertThat(square.book(updated).byDay()).isEqualTo("0: CAPTURE 5500");
    }

    @Test
    void whatCannotBePlacedBecomesACase() {
        ObjectNode unlinked = refund("R1", "COMPLETED", 1500, 1);
        unlinked.withObject("/data/object/refund").put("unlinked", true).remove("payment_id");

        assertThat(square.read(unlinked))
                .containsExactly(new Reading.Unreadable("an unlinked refund pays money out and belongs to no payment"));
        assertThat(square.read(payment("NOVEL", 0, 1)))
                .containsExactly(
                        new Reading.Unreadable("data.object.payment.status has a value that Semel does not know"));
    }

    @Test
    void urlIsRequired() {
        assertThatThrownBy(() -> Endpoint.of("provider: square, mode: test, secrets: key"))
                .hasMessageContaining("main.url is missing");
    }

    private static ObjectNode payment(String status, int refunded, int second) {
        return event("payment.updated", "payment", second, json("""
                {'id': 'P1', 'status': '%s', 'amount_money': {'amount': 5000, 'currency': 'USD'}, 'tip_money': {'amount': 500, 'currency': 'USD'},
                 'total_money': {'amount': 5500, 'currency': 'USD'}, 'refunded_money': {'amount': %d, 'currency': 'USD'}}""", status, refunded));
    }

    private static ObjectNode refund(String id, String status, int amount, int second) {
        return event(
                "refund.updated",
                "refund",
                second,
                json(
                        "{'id': '%s', 'payment_id': 'P1', 'status': '%s', 'amount_money': {'amount': %d, 'currency': 'USD'}}",
                        id, status, amount));
    }

    private static ObjectNode dispute(String state, int second) {
        return event(
                "dispute.state.updated",
                "dispute",
                second,
                json(
                        "{'id': 'D1', 'disputed_payment': {'payment_id': 'P1'}, 'state': '%s', 'amount_money': {'amount': 2000, 'currency': 'USD'}}",
                        state));
    }

    private static ObjectNode event(String type, String kind, int second, JsonNode object) {
        return json(
                "{'event_id': 'E%d', 'type': '%s', 'created_at': '%s', 'data': {'object': {'%s': %s}}}",
                second, type, NOW.plusSeconds(second), kind, object);
    }
}
