package dev.semel.repair;

import static dev.semel.testing.StripeEvents.CREATED;
import static dev.semel.testing.StripeEvents.charged;
import static dev.semel.testing.StripeEvents.event;
import static dev.semel.testing.StripeEvents.object;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.topics.Envelope;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Stripe events that are stored with the facts of an earlier version, and are read again. */
@Tag("slow")
class StripeReplayTest {
    @AutoClose
    private static final TestLedger LEDGER = new TestLedger(new TestConfig());

    @Test
    void disputeThatWasBookedWholeGetsItsParts() {
        ObjectNode lost = event("evt_lost", "charge.dispute.closed", "dispute", "du_1");
        object(lost).put("payment_intent", "pi_1").put("status", "lost").put("amount", 7_200);
        for (long amount : List.of(-7_200L, 60L)) {
            object(lost)
                    .withArrayProperty("balance_transactions")
                    .addObject()
                    .put("id", "txn_" + amount)
                    .put("currency", "eur")
                    .put("amount", amount);
        }
        LEDGER.book(paid("evt_1", "pi_1", 7_200));
        Evidence today = storeAs(
                lost,
                "pi_1",
                new Fact.Dispute("du_1", eur(7_200), DisputeState.LOST, Fact.Funds.WITHDRAWN, 0, false, CREATED));
        assertThat(total("pi_1", "charged_back")).isEqualTo(7_200);

        book(RepeatPolicy.READ_AGAIN, today);

        assertThat(total("pi_1", "charged_back")).isEqualTo(7_140);
    }

    @Test
    void storedReleaseStaysNoRefundWhenANewRefundFollows() {
        ObjectNode succeeded = paid("evt_2", "pi_2", 7_000);
        object(succeeded).put("amount", 10_000);
        ObjectNode total = charged("evt_2_total", "ch_2", "pi_2", 10_000)
                .put("type", "charge.refunded")
                .put("created", CREATED.getEpochSecond() + 86_400);
        object(total).put("amount_captured", 7_000).put("amount_refunded", 4_000);
        storeAs(
                succeeded,
                "pi_2",
                new Fact.Requested(eur(10_000), false, CREATED),
                new Fact.CapturedTotal(eur(7_000), Fact.Basis.STATED, CREATED),
                new Fact.Released(eur(3_000), CREATED));

        LEDGER.book(refunded("evt_2_release", "re_2", "ch_2", "pi_2", 3_000), total);

        assertThat(total("pi_2", "refunded")).isEqualTo(1_000);
    }

    @Test
    void sellersPaymentThatWasBookedAsASaleIsTakenBack() {
        ObjectNode transfer = charged("evt_3", "py_3", null, 9_000).put("account", "acct_seller");
        object(transfer).put("source_transfer", "tr_3");
        long before = captured();
        Evidence today = storeAs(transfer, "py_3", new Fact.CapturedTotal(eur(9_000), Fact.Basis.STATED, CREATED));
        assertThat(captured()).isEqualTo(before + 9_000);

        book(RepeatPolicy.READ_AGAIN, today);

        assertThat(captured()).isEqualTo(before);
        assertThat(LEDGER.payments("py_3")).isEmpty();
    }

    /** Books the event with the given facts, and returns it as it is read today. */
    private static Evidence storeAs(ObjectNode event, String payment, Fact... facts) {
        ConsumerRecord<byte[], byte[]> record = LEDGER.records("stripe", event).get(0);
        Evidence today = new EventReader(LEDGER.sources()).read(record, Envelope.of(record), Cause.WEBHOOK);
        Subject subject = new Subject(payment, Subject.Link.NAMED, List.of());
        book(
                RepeatPolicy.FIRST_WINS,
                today.readAs(List.of(new Reading.AboutPayment(subject, List.of(facts), CREATED, null))));
        return today;
    }

    private static void book(RepeatPolicy policy, Evidence evidence) {
        LEDGER.sql(sql -> LEDGER.books().ledger().book(sql, policy, List.of(evidence)));
    }

    private static long total(String payment, String field) {
        return LEDGER.payment(payment).path(field).asLong();
    }

    private static long captured() {
        return LEDGER.balances().stream()
                .mapToLong(row -> row.path("captured").asLong())
                .sum();
    }

    private static Money eur(long amount) {
        return Money.of(amount, "EUR");
    }
}
