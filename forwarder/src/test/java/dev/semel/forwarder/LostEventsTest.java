package dev.semel.forwarder;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.position.Position;
import dev.semel.testing.ledger.TestTopics;
import dev.semel.topics.Topics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Events that Kafka lost before the handler had them. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class LostEventsTest {
    private static final Object QUEUED = paid("evt_queued", "pi_1", 500);
    private static final Object UNREAD = refunded("evt_unread", "re_1", "ch_1", "pi_1", 100);

    private final ForwardingSite site = new ForwardingSite(forward -> {});
    private final Topics topics = site.topics.cluster().topics();
    private final TopicPartition clean = new TopicPartition(topics.clean(), 0);

    /** Three events are booked: one is delivered, one waits in the queue, and the forward role has not read the last. */
    @BeforeEach
    void fallBehind() {
        site.ledger.book(site.receive(paid("evt_delivered", "pi_0", 500)));
        soon().until(() -> site.handler.accepted().size() == 1);
        site.awaitBacklog(0);
        site.forwarding.pause("stripe", "oncall");
        site.ledger.book(site.receive(QUEUED));
        site.awaitBacklog(1);
        site.stop();
        site.ledger.book(site.receive(UNREAD));
        site.forwarding.resume("stripe", "oncall");
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private void expireTheCleanTopic() {
        site.administer(admin -> admin.deleteRecords(Map.of(clean, RecordsToDelete.beforeOffset(3)))
                .all());
        site.start();
        soon().until(() ->
                site.openCases().size() == 1 && site.handler.accepted().contains("evt_queued"));
    }

    private void awaitAllSentOnce() {
        soon().until(() -> site.handler.accepted().size() == 3);
        site.awaitBacklog(0);
        assertThat(site.attempts()).containsExactly("evt_delivered#1", "evt_queued#1", "evt_unread#1");
        assertThat(site.handler.forged()).isEmpty();
    }

    @Test
    void eachUnforwardedEventOfAReplacedKafkaIsACaseUntilItComesAgain() {
        site.deleteTopics(topics.raw(), topics.clean(), topics.forwardLog());
        try (TestTopics replaced = new TestTopics(site.ledger)) {
            site.start();
            soon().until(() -> site.openCases().size() == 2);
            assertThat(site.openCases())
                    .extracting(Cases.Case::eventId)
                    .containsExactlyInAnyOrder("evt_queued", "evt_unread");
            assertThat(site.openCases().get(0).summary()).contains("semel backfill stripe --since 20");
            assertThat(site.books.<Set<String>>transaction(sql -> site.redelivery()
                            .lostAmong(sql, "stripe", List.of("evt_delivered", "evt_queued", "evt_unread"))))
                    .containsExactlyInAnyOrder("evt_queued", "evt_unread");

            replaced.publish("stripe", UNREAD, QUEUED);

            awaitAllSentOnce();
            assertThat(site.openCases()).isEmpty();
        }
    }

    @Test
    void retryOfTheCaseSendsWhatWasMissedFromTheRawTopicAndClosesOnceTheLedgerHasItAll() {
        expireTheCleanTopic();

        site.books.run(sql -> site.redelivery().retry(sql, site.openCases().get(0)));

        awaitAllSentOnce();
        assertThat(site.openCases())
                .as("while the ledger has not passed the gap")
                .hasSize(1);
        site.books.run(new Position(clean.topic(), 0, "any", 3, null, null)::insertIfMissing);
        soon().until(() -> site.openCases().isEmpty());
    }

    @Test
    void replayFromTheRawTopicSendsTheFirstDeliveryAndNotAConflictingRepeat() {
        site.receive(refunded("evt_unread", "re_1", "ch_1", "pi_1", 499));
        expireTheCleanTopic();
        List<ConsumerRecord<byte[], byte[]>> raw = site.topics.records(Topics::raw);

        site.books.run(sql -> site.redelivery().enqueue(sql, raw.get(0).topic(), raw.subList(2, 3), null));

        awaitAllSentOnce();
        assertThat(site.handler.calls("evt_unread").get(0).body()).isEqualTo(UNREAD.toString());
    }
}
