package dev.semel.providers;

import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Fact;
import dev.semel.core.Payment;
import dev.semel.core.Reading;
import dev.semel.providers.source.Source;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PaystackTest {
    private final Endpoint paystack = Fixtures.of("paystack");
    private final ObjectNode charge = json("""
            {'event': 'charge.success', 'data': {'id': 9007199254740993, 'domain': 'test', 'reference': 'A-17', 'amount': 5000, 'currency': 'NGN', 'metadata': 0}}""");

    /** A failed charge sends nothing, so the failure here is a refund's. */
    @Test
    void wholeLife() {
        assertThat(inAnyOrder(
                        paystack,
                        charge,
                        refund("pending", null, 1500),
                        refund("processing", "R1", 1500),
                        refund("processed", "R1", 1500),
                        refund("processed", "R2", 700),
                        refund("failed", "R2", 700),
                        dispute("create", null),
                        dispute("remind", null),
                        dispute("resolve", "merchant-accepted")))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1500 2000");
    }

    @Test
    void declinedDisputeTakesNoMoney() {
        assertThat(inAnyOrder(paystack, charge, dispute("create", null), dispute("resolve", "declined")))
                .isEqualTo("SUCCEEDED 5000 0 0");
    }

    @Test
    void equalRefundsCountTwiceOnlyIfSomethingTellsThemApart() {
        ObjectNode first = refund("processed", null, 1000);
        ObjectNode numbered = refund("processed", null, 1000);
        numbered.withObject("/data").put("id", 7);

        assertThat(inAnyOrder(paystack, charge, refund("processed", "R1", 1000), refund("processed", "R2", 1000)))
                .isEqualTo("PARTIALLY_REFUNDED 5000 2000 0");
        assertThat(inAnyOrder(paystack, charge, first, numbered)).isEqualTo("PARTIALLY_REFUNDED 5000 2000 0");
        assertThat(inAnyOrder(paystack, charge, first, refund("processed", null, 999)))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1999 0");
        assertThat(paystack.book(charge, first, refund("processed", null, 1000)).summary())
                .isEqualTo("PARTIALLY_REFUNDED 5000 1000 0");
    }

    @Test
    void aRepeatOfAnUnnamedRefundIsADoubtWhereASecondRefundWouldFit() {
        assertThat(doubtsAfterRepeating(refund("processed", null, 1000)))
                .singleElement()
                .asString()
                .contains("may be two refunds");
        assertThat(doubtsAfterRepeating(refund("processed", null, 3000))).isEmpty();
        assertThat(doubtsAfterRepeating(refund("processed", "R1", 1000))).isEmpty();
    }

    @Test
    void anAcceptedDisputeAndTheRefundThatPaysItCountOnce() {
        ObjectNode accepted = dispute("resolve", "merchant-accepted");
        Books unsure = paystack.book(charge, accepted, refund("processed", "R1", 2000));

        assertThat(unsure.summary()).isEqualTo("SUCCEEDED 5000 0 2000");
        assertThat(unsure.payment().doubts()).singleElement().asString().contains("accepted dispute");

        accepted.withObject("/data").put("refund_amount", 5000);
        assertThat(inAnyOrder(paystack, charge, accepted, refund("processed", "R1", 5000)))
                .isEqualTo("SUCCEEDED 5000 0 5000");
    }

    @Test
    void aRefundFromBeforeTheDisputeIsItsOwn() {
        ObjectNode accepted = dispute("resolve", "merchant-accepted");
        accepted.withObject("/data")
                .put("resolvedAt", Endpoint.NOW.plusSeconds(86_400).toString());

        assertThat(inAnyOrder(paystack, charge, refund("processed", "R1", 2000), accepted))
                .isEqualTo("PARTIALLY_REFUNDED 5000 2000 2000");
    }

    @Test
    void unnamedFailureDoesNotUndoTheTryThatWentThrough() {
        assertThat(inAnyOrder(paystack, charge, refund("failed", null, 1000), refund("processed", null, 1000)))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1000 0");
    }

    @Test
    void idKeepsAllItsDigits() {
        assertThat(paystack.identify(charge).id()).isEqualTo("charge.success:9007199254740993");
    }

    @Test
    void repeatedUpdatesOfOneObjectAreDifferentEvents() {
        String update = "{'event': 'invoice.update', 'data': {'id': 1, 'status': '%s'}}";

        assertThat(paystack.identify(json(update, "pending")).id())
                .isNotEqualTo(paystack.identify(json(update, "success")).id());
    }

    @Test
    void francsComeMultipliedByAHundred() {
        charge.withObject("/data").put("currency", "XOF");

        assertThat(paystack.book(charge).summary()).isEqualTo("SUCCEEDED 50 0 0");
    }

    @Test
    void liveEventIsNotBookedAtATestSource() {
        charge.withObject("/data").put("domain", "live");

        assertThat(paystack.read(charge)).containsExactly(new Reading.Ignored("a live event at a test source"));
    }

    private List<String> doubtsAfterRepeating(ObjectNode refund) {
        Source source = paystack.source();
        List<Fact> facts = Stream.of(
                        paystack.read(charge),
                        paystack.read(refund),
                        source.readRepeat(source.envelope(paystack.identify(refund)), Endpoint.NOW))
                .flatMap(List::stream)
                .flatMap(reading -> ((Reading.AboutPayment) reading).facts().stream())
                .toList();
        return Payment.derive("A-17", facts).doubts();
    }

    private static ObjectNode refund(String action, String reference, int amount) {
        ObjectNode event = json(
                "{'event': 'refund.%s', 'data': {'transaction_reference': 'A-17', 'amount': '%d', 'currency': 'NGN'}}",
                action, amount);
        event.withObject("/data").put("refund_reference", reference);
        return event;
    }

    private static ObjectNode dispute(String action, String resolution) {
        ObjectNode event = json(
                "{'event': 'charge.dispute.%s', 'data': {'id': 3, 'refund_amount': 2000, 'currency': 'NGN', 'transaction': {'reference': 'A-17'}}}",
                action);
        event.withObject("/data").put("resolution", resolution);
        return event;
    }
}
