package dev.semel.repair;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.ledger.outbox.ChangesTopic;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.outbox.RestoreDetector;
import dev.semel.ledger.outbox.WriteHold;
import dev.semel.repair.restore.WriteGate;
import dev.semel.testing.TestConfig;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** When API writes are held, and what lifts the hold. */
@Tag("slow")
class WriteGateTest {
    private final Workshop semel = new Workshop(new TestConfig());
    private WriteGate gate = open();

    private WriteGate open() {
        return new WriteGate(semel.topics.cluster(), semel.ledger.books().database());
    }

    @AfterEach
    void stop() {
        gate.close();
        semel.close();
    }

    @Test
    void holdAfterASkipOutlastsARestartAndEveryReplayThatLeavesAnEventOut() {
        semel.topics.publish("stripe", paid("evt_1", "pi_1", 100), paid("evt_2", "pi_2", 200));
        semel.ledger.books().database().run(WriteHold::afterSkip);
        assertThat(gate.status().held()).isTrue();

        semel.replay(Map.of("from", "raw", "dry_run", true));
        semel.replay(Map.of("from", "raw", "payment", "pi_1"));
        gate.close();
        gate = open();
        awaitWaitingFor("evt_2");

        semel.replay(Map.of("from", "raw"));
        soon().until(() -> !gate.status().held());
    }

    @Test
    void copyOfTheDatabaseIsHeldAtOnceAndNeedsAnOperatorIfTheRawTopicIsAnotherOne() {
        soon().until(() -> semel.ledger.sql(WriteHold::read).topicEnds() != null);
        gate.close();
        semel.ledger.sql(
                sql -> sql.update(
                        "UPDATE write_hold SET object_ids = 'another', topic_ends = jsonb_set(topic_ends::jsonb, '{raw_id}', '\"another\"')"));
        assertThat(semel.ledger.sql(WriteHold::read).holds()).isTrue();
        gate = open();
        awaitWaitingFor("semel writes release");

        gate.release("oncall", "Backfilled");

        assertThat(gate.status().held()).isFalse();
        assertThat(semel.ledger.<Boolean>sql(sql -> sql.exists(
                        "SELECT FROM audit WHERE operator = 'oncall' AND details::text LIKE '%Backfilled%'")))
                .isTrue();
        assertThatThrownBy(() -> gate.release("oncall", "Again")).hasMessageContaining("not held");
    }

    @Test
    void backupThatLacksOnlyTheLastRoundOfChangesIsNotCurrent() {
        semel.book(paid("evt_1", "pi_1", 100));
        Outbox.Round round = semel.ledger.sql(Outbox::next);
        try (ChangesTopic changes = new ChangesTopic(semel.topics.cluster())) {
            changes.takeOver();
            changes.publish(round.announcements(), new ChangesTopic.Receipt(1, round.digest(), round.rows()));
        }
        assertThat(isCurrent()).as("the relay has yet to count the round").isTrue();

        semel.ledger.sql(sql -> sql.update("DELETE FROM outbox"));

        soon().until(() -> !isCurrent());
    }

    private boolean isCurrent() {
        try (RestoreDetector detector = new RestoreDetector(semel.topics.cluster())) {
            return semel.ledger.sql(detector::isCurrent);
        }
    }

    private void awaitWaitingFor(String text) {
        soon().untilAsserted(() -> assertThat(gate.status().waitsFor()).contains(text));
    }
}
