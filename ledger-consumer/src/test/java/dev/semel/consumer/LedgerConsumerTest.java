package dev.semel.consumer;

import static dev.semel.testing.StripeEvents.charged;
import static dev.semel.testing.StripeEvents.event;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static dev.semel.testing.StripeEvents.with;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.Traffic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** From the clean and repeats topics to the ledger, its cases and the changes topic. */
class LedgerConsumerTest {
    @AutoClose
    private static final RunningConsumer semel = new RunningConsumer(2);

    @Test
    void shuffledAndRepeatedEventsGiveWhatWasPaidAndEachPaymentsChangesInOrder() {
        Traffic traffic = new Traffic(1, 40, Gateway.ADYEN_MANUAL);
        semel.publish(
                "adyen-manual",
                traffic.deliveries().stream()
                        .map(delivery -> delivery.webhook().body())
                        .toArray());
        semel.drain();

        List<JsonNode> payments = semel.ledger.payments().stream()
                .filter(payment -> payment.path("source").asText().equals("adyen-manual"))
                .toList();
        assertThat(payments).map(Traffic::paid).containsExactlyInAnyOrderElementsOf(traffic.paid());
        soon().untilAsserted(() -> {
            Map<JsonNode, List<JsonNode>> changes =
                    semel.changes().stream().collect(Collectors.groupingBy(change -> change.at("/payment/id")));
            assertThat(payments)
                    .allSatisfy(payment -> assertThat(changes.getOrDefault(payment.path("id"), List.of()))
                            .map(change -> change.path("version").asLong())
                            .isSorted()
                            .doesNotHaveDuplicates()
                            .endsWith(payment.path("version").asLong()));
        });
    }

    @Test
    void duplicateIsCountedAndConflictBecomesACaseAndNeitherIsBooked() {
        ObjectNode event = paid("evt_repeat", "pi_repeat", 500);

        semel.book(event, event, event, paid("evt_repeat", "pi_repeat", 900));

        JsonNode history = semel.ledger.history("pi_repeat");
        assertThat(history.at("/events/0/duplicates").asInt()).isEqualTo(2);
        assertThat(history.path("journal").findValuesAsText("amount")).containsExactly("500");
        assertThat(open(CaseKind.CONFLICTING_EVENT, "evt_repeat")).hasSize(1);
    }

    @Test
    void unreadableEventBecomesACaseAndHoldsUpNothingBehindIt() {
        semel.book(with(paid("evt_bad", "pi_behind", 1), "amount", "12.5"), paid("evt_behind", "pi_behind", 700));

        assertThat(open(CaseKind.UNREADABLE_EVENT, "evt_bad")).hasSize(1);
        assertThat(semel.ledger.payment("pi_behind").path("captured").asInt()).isEqualTo(700);
    }

    @Test
    void refundThatNamesOnlyAChargeWaitsBecomesACaseAndIsBookedWhenTheLinkComes() {
        semel.book(refunded("evt_early_refund", "re_early", "ch_late", null, 1_500));
        soon().until(() ->
                !semel.ledger.cases(CaseState.OPEN, CaseKind.UNLINKED_EVENT).isEmpty());
        assertThat(semel.ledger.paymentsWith("ch_late")).isEmpty();

        semel.book(charged("evt_late_charge", "ch_late", "pi_late", 5_000));

        assertThat(semel.ledger.payment("pi_late").path("refunded").asInt()).isEqualTo(1_500);
        assertThat(semel.ledger.paymentsWith("re_early")).containsExactly(semel.ledger.payment("pi_late"));
        soon().until(() ->
                semel.ledger.cases(CaseState.OPEN, CaseKind.UNLINKED_EVENT).isEmpty());
    }

    @Test
    void orderPaidTwiceIsACaseUntilOneIsRefunded() {
        semel.book(Stream.of("a", "b")
                .map(name -> {
                    ObjectNode event = paid("evt_order_" + name, "pi_order_" + name, 700);
                    StripeEvents.object(event).putObject("metadata").put("order_id", "paid-twice");
                    return event;
                })
                .toArray());
        assertThat(caseOf(CaseKind.ORDER_PAID_TWICE, "paid-twice").at("/evidence/payments"))
                .hasSize(2);

        semel.book(refunded("evt_order_refund", "re_order", "ch_order", "pi_order_b", 700));

        soon().until(() -> open(CaseKind.ORDER_PAID_TWICE, "paid-twice").isEmpty());
    }

    @Test
    @Tag("slow")
    void paymentWithVeryManyRefundsStillFitsARecord() {
        semel.book(paid("evt_many", "pi_many", 9_000));
        semel.book(IntStream.range(0, 600)
                .mapToObj(i -> refunded("evt_many_" + i, "re_many_" + i, "ch_many", "pi_many", 1))
                .toArray());

        JsonNode payment = soon().until(
                        () -> semel.changes().stream()
                                .map(change -> change.path("payment"))
                                .filter(found -> found.path("refunded").asLong() == 600)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        assertThat(payment.path("refunds")).hasSize(500);
        assertThat(payment.path("lists_shortened").asBoolean()).isTrue();
    }

    private static JsonNode caseOf(CaseKind kind, String about) {
        return soon().until(() -> open(kind, about), found -> found.size() == 1).get(0);
    }

    private static List<JsonNode> open(CaseKind kind, String about) {
        return semel.ledger.cases(CaseState.OPEN, kind).stream()
                .filter(found -> found.toString().contains('"' + about + '"'))
                .toList();
    }
}
