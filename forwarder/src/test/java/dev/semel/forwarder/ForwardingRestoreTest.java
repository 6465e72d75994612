package dev.semel.forwarder;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.Threads;
import dev.semel.config.DatabaseSettings;
import dev.semel.database.Database;
import dev.semel.forwarder.Recovery.Choice;
import dev.semel.forwarder.Recovery.Progress;
import dev.semel.testing.OwnHandler.Reply;
import dev.semel.testing.TestDatabase;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Forwarding after the database went back in time. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ForwardingRestoreTest {
    private static final List<String> TABLES =
            List.of("handlers", "handler_positions", "deliveries", "handler_holds", "logged_deliveries", "cases");

    private final ForwardingSite site = new ForwardingSite(forward -> forward.put("from", "now"));

    @BeforeEach
    void deliverOneEvent() {
        deliver("evt_before");
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private void deliver(String id) {
        site.receive(paid(id, "pi_" + id, 100));
        soon().until(() -> site.handler.accepted().contains(id));
        site.awaitBacklog(0);
    }

    private void backUp() {
        site.books.run(sql -> {
            sql.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            TABLES.forEach(table -> sql.update("CREATE TABLE backup_%1$s AS TABLE %1$s".formatted(table)));
        });
    }

    /** In place, so that the database keeps its object IDs, as restored files do. */
    private void restore() {
        site.books.run(sql -> {
            sql.update("TRUNCATE " + String.join(", ", TABLES));
            TABLES.forEach(
                    table -> sql.update("INSERT INTO %1$s OVERRIDING SYSTEM VALUE TABLE backup_%1$s".formatted(table)));
            // A restored server has also started anew.
            sql.update("UPDATE handlers SET checked_on = checked_on - interval '1 hour'");
        });
    }

    /** One event is delivered, one skipped, and one waits behind a pause. */
    private void workAfterTheBackup() {
        backUp();
        deliver("evt_delivered");
        site.forwarding.pause("stripe", "oncall");
        site.receive(paid("evt_skipped", "pi_skipped", 100));
        site.awaitBacklog(1);
        site.forwarding.skip("stripe", "oncall");
        site.receive(paid("evt_waiting", "pi_waiting", 100));
        site.awaitBacklog(1);
        soon().until(() -> !site.books.transaction(sql -> sql.exists("SELECT FROM deliveries WHERE unlogged")));
    }

    private void restoreWhileStopped() {
        site.stop();
        restore();
        site.start();
    }

    private Recovery awaitHold() {
        return soon().until(
                        () -> site.forwarding.recoveries().choices(null).get(0),
                        found -> found.progress() == Progress.HELD);
    }

    private Choice recover(String from, boolean dryRun) {
        return site.forwarding
                .recoveries()
                .recover("stripe", from, dryRun, "oncall")
                .get(0)
                .choices()
                .get(0);
    }

    private List<String> sentOnceResumed() {
        site.forwarding.resume("stripe", "oncall");
        site.awaitBacklog(0);
        return site.attempts();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void handlerIsHeldAndThenSentOnlyWhatItHasNotHad(boolean running) {
        workAfterTheBackup();
        if (running) {
            restore();
        } else {
            restoreWhileStopped();
        }

        Recovery held = awaitHold();

        assertThat(held)
                .isEqualTo(new Recovery(
                        "stripe",
                        Progress.HELD,
                        true,
                        true,
                        List.of(
                                new Choice("last-sent", 1, 0, 1, 1, 0),
                                new Choice("backup", 2, 1, 0, 1, 0),
                                new Choice("now", 0, 0, 1, 1, 1))));
        assertThat(site.status().heldSince()).isNotNull();
        assertThat(recover("now", true)).isEqualTo(held.choices().get(2));
        assertThat(recover("last-sent", false)).isEqualTo(held.choices().get(0));
        assertThat(site.status().paused()).isTrue();
        assertThat(site.attempts()).containsExactly("evt_before#1", "evt_delivered#1");
        assertThat(sentOnceResumed()).containsExactly("evt_before#1", "evt_delivered#1", "evt_waiting#1");
        assertThat(site.books.<Boolean>transaction(
                        sql -> sql.exists("SELECT FROM audit WHERE action = 'recover forwarding'")))
                .isTrue();
    }

    @Test
    void repeatFromTheBackupIsNoFirstAttemptAndASkipStands() {
        workAfterTheBackup();
        restoreWhileStopped();
        awaitHold();

        recover("backup", false);

        assertThat(sentOnceResumed())
                .containsExactlyInAnyOrder("evt_before#1", "evt_delivered#1", "evt_delivered#2", "evt_waiting#1");
    }

    @Test
    void timeLeavesOutWhatCameBeforeItAndASecondRestoreRemembersThat() {
        backUp();
        site.handler.behave(call -> call.eventId().equals("evt_refused") ? Reply.of(500) : Reply.OK);
        site.receive(paid("evt_refused", "pi_refused", 100));
        soon().until(() -> site.status().failing() == 1);
        Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        site.receive(paid("evt_later", "pi_later", 100));
        soon().until(() -> site.handler.accepted().contains("evt_later"));
        restoreWhileStopped();
        awaitHold();

        assertThat(recover(time.toString(), false)).isEqualTo(new Choice(time.toString(), 1, 1, 0, 0, 1));

        assertThat(sentOnceResumed()).endsWith("evt_later#2");
        restoreWhileStopped();
        assertThat(awaitHold().choices().get(0)).isEqualTo(new Choice("last-sent", 0, 0, 1, 1, 0));
        assertThatThrownBy(() -> recover("2999-01-01", false)).hasMessageContaining("future");
        assertThatThrownBy(() -> recover("latest", false)).hasMessageContaining("last-sent, backup, now");
    }

    @Test
    void handlerThatWasAddedAfterTheBackupKeepsItsStart() {
        site.stop();
        site.receive(paid("evt_unsent", "pi_unsent", 100));
        site.sql("TRUNCATE " + String.join(", ", TABLES));
        site.start();

        assertThat(awaitHold().choices().get(0)).isEqualTo(new Choice("last-sent", 1, 0, 1, 0, 0));
    }

    @Test
    void positionsAreNotTakenFromAStartThatHasMovedBackMeanwhile() {
        site.stop();
        site.sql("DELETE FROM handler_positions");
        Handler handler = site.handlers.named("stripe");
        HandlerQueue queue =
                site.books.transaction(sql -> HandlerQueue.find(sql, handler)).orElseThrow();
        Cluster cluster = site.topics.cluster();
        try (LogReader reader = new LogReader(cluster)) {
            var recovery = new PositionRecovery(
                    reader,
                    site.books.database(),
                    "topic",
                    reader.partitions(cluster.topics().clean()));
            // The lock holds the recovery up after it has read the start.
            CompletableFuture<Void> recovering = site.books.transaction(sql -> {
                sql.update("LOCK TABLE handler_positions");
                var begun = CompletableFuture.runAsync(
                        () -> recovery.recover(handler, queue, Instant.now()), task -> Threads.start("recovery", task));
                soon().until(() -> site.books.transaction(other -> other.exists(
                        "SELECT FROM pg_locks WHERE relation = 'handler_positions'::regclass AND NOT granted")));
                sql.update("UPDATE handlers SET since = since - interval '1 hour'");
                return begun;
            });
            recovering.join();
        }

        List<HandlerPosition> positions = site.books.transaction(sql -> HandlerPosition.of(sql, queue));
        assertThat(positions).isEmpty();
    }

    @Test
    void dumpIsHeldWithoutTheLogTooAndNothingGoesAsAFirstAttempt() {
        site.stop();
        site.forwarding.close();
        site.ledger.close();
        DatabaseSettings original = site.ledger.database();
        String name = TestDatabase.nameOf(original);
        TestDatabase.administer("CREATE DATABASE %1$s_dump TEMPLATE %1$s".formatted(name));
        site.receive(paid("evt_maybe_sent", "pi_1", 100));
        site.deleteTopics(site.topics.cluster().topics().forwardLog());
        try (Database dump = new Database(
                new DatabaseSettings(
                        original.url().replace(name, name + "_dump"), original.user(), original.password()),
                "test",
                4)) {
            site.use(dump);
            assertThat(site.forwarding.recoveries().choices(null).get(0).progress())
                    .isEqualTo(Progress.CHECKING);
            site.start();

            assertThat(awaitHold().logComplete()).isFalse();
            assertThat(site.status().logged()).isFalse();
            soon().until(() -> site.metrics.get("semel.forward.held").gauge().value() == 1);
            recover("last-sent", false);

            assertThat(sentOnceResumed()).containsExactly("evt_before#1", "evt_maybe_sent#2");
            site.stop();
        } finally {
            TestDatabase.administer("DROP DATABASE %s_dump WITH (FORCE)".formatted(name));
        }
    }

    @Test
    void holdAfterAFailoverEndsByItself() {
        backUp();
        deliver("evt_delivered");
        restoreWhileStopped();
        site.receive(paid("evt_new", "pi_new", 100));
        awaitHold();

        site.sql("UPDATE handler_holds SET failover = true");

        site.awaitBacklog(0);
        assertThat(site.attempts()).containsExactly("evt_before#1", "evt_delivered#1", "evt_new#1");
    }

    @Test
    void restartIsNoRestore() {
        site.stop();
        site.start();

        deliver("evt_after");

        assertThat(site.forwarding.recoveries().recover(null, "now", false, "oncall"))
                .singleElement()
                .extracting(Recovery::progress)
                .isEqualTo(Progress.NOT_HELD);
    }
}
