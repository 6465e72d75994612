package dev.semel.consumer;

import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.semel.core.Reading;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.booking.UnknownTypes;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.topics.Envelope;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An event that may have moved money, and is not booked, leaves a trace that an operator sees. */
@Tag("slow")
class UnbookedEventsTest {
    @AutoClose
    private static final RunningConsumer semel = new RunningConsumer(1);

    @Test
    void anUnknownTypeIsCountedOnceForEachEventUntilAReplayKnowsIt() {
        String first = adyen("TELEPORT", "T1");
        semel.publish("adyen-manual", first, first, adyen("TELEPORT", "T2"), adyen("REPORT_AVAILABLE", "T3"));
        semel.drain();
        Evidence stored = read("adyen-manual", first);
        replay(stored);

        assertThat(unknownAt("adyen-manual"))
                .extracting(UnknownTypes.Count::type, UnknownTypes.Count::events)
                .containsExactly(tuple("TELEPORT", 2L));

        List<Reading> known = List.of(new Reading.Ignored("it moves no money"));
        replay(stored.readAs(known));
        assertThat(unknownAt("adyen-manual"))
                .extracting(UnknownTypes.Count::events)
                .containsExactly(1L);
        replay(read("adyen-manual", adyen("TELEPORT", "T2")).readAs(known));
        assertThat(unknownAt("adyen-manual")).isEmpty();
    }

    @Test
    void typesPastTheHundredthAreCountedTogether() {
        semel.ledger.bookAt(
                "adyen-automatic",
                IntStream.range(0, 120).mapToObj(i -> adyen("NOVEL_" + i, "N")).toArray());
        semel.ledger.bookAt("adyen-automatic", adyen("ONE_MORE", "N"), adyen("NOVEL_0", "AGAIN"));

        assertThat(unknownAt("adyen-automatic"))
                .hasSize(101)
                .filteredOn(count -> count.events() > 1)
                .extracting(UnknownTypes.Count::type, UnknownTypes.Count::events)
                .containsExactly(tuple("(other types)", 21L), tuple("NOVEL_0", 2L));
    }

    @Test
    void aReplayOpensTheCaseForAnEventThatWasOnceIgnored() {
        Evidence refund = read("adyen-manual", adyen("REFUND_WITH_DATA", "W1"));
        replay(refund.readAs(List.of(new Reading.Ignored("an event type that moves no payment's money"))));

        replay(refund);

        assertThat(semel.ledger.cases(CaseState.OPEN, CaseKind.UNREADABLE_EVENT))
                .singleElement()
                .asString()
                .contains("W1", "an unreferenced refund");
    }

    @Test
    void aDuplicateThatMayBeASecondRefundBecomesACase() {
        String refund = """
                {"event": "refund.processed", "data": {"transaction_reference": "A-17", "amount": 1000, "currency": "NGN"}}""";
        semel.publish("paystack", """
                {"event": "charge.success", "data": {"id": 1, "reference": "A-17", "amount": 5000, "currency": "NGN"}}""", refund, refund, refund);
        semel.drain();

        assertThat(semel.ledger.payment("A-17").path("refunded").asInt()).isEqualTo(1000);
        soon().untilAsserted(() -> assertThat(semel.ledger.cases(CaseState.OPEN, CaseKind.IMPOSSIBLE_TOTALS))
                .singleElement()
                .asString()
                .contains("may be two refunds"));
    }

    private static List<UnknownTypes.Count> unknownAt(String source) {
        return semel.ledger.sql(UnknownTypes::all).stream()
                .filter(count -> count.source().equals(source))
                .toList();
    }

    private static Evidence read(String source, String body) {
        ConsumerRecord<byte[], byte[]> record =
                semel.ledger.records(source, body).get(0);
        return new EventReader(semel.ledger.sources()).read(record, Envelope.of(record), Cause.REPLAY);
    }

    private static void replay(Evidence evidence) {
        semel.ledger.sql(sql -> semel.ledger.books().ledger().book(sql, RepeatPolicy.REPLACE, List.of(evidence)));
    }

    private static String adyen(String code, String reference) {
        return """
                {"notificationItems": [{"NotificationRequestItem": {"eventCode": "%s", "pspReference": "%s",
                 "success": "true", "amount": {"value": 100, "currency": "EUR"}}}]}""".formatted(code, reference);
    }
}
