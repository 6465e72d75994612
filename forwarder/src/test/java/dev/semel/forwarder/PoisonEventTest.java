package dev.semel.forwarder;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.Health;
import dev.semel.ledger.cases.Cases;
import dev.semel.providers.Request;
import dev.semel.testing.OwnHandler;
import dev.semel.testing.OwnHandler.Reply;
import java.net.URI;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No event stops the forwarder, and a fault of Semel's own does so loudly. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class PoisonEventTest {
    private final ForwardingSite site = new ForwardingSite(forward -> {});
    private final OwnHandler trusting = new OwnHandler(call -> true);

    @AfterEach
    void stop() {
        site.close();
        trusting.close();
    }

    private void refuse(String condition) {
        site.sql("ALTER TABLE deliveries ADD CONSTRAINT planted CHECK (NOT (" + condition + ")) NOT VALID");
    }

    private void awaitHalted(String cause) {
        soon().until(
                        site.forwarder::health,
                        health -> health.state() == Health.State.HALTED
                                && health.detail().contains(cause));
    }

    @Test
    void eventThatCannotBeQueuedBecomesACaseAndTheRestGoOn() {
        refuse("event_id = 'evt_poison'");
        site.receive(paid("evt_1", "pi_1", 100), paid("evt_poison", "pi_2", 100), paid("evt_3", "pi_3", 100));

        site.awaitBacklog(0);

        assertThat(site.handler.accepted()).containsExactlyInAnyOrder("evt_1", "evt_3");
        assertThat(site.openCases()).singleElement().satisfies(found -> {
            assertThat(found.eventId()).isEqualTo("evt_poison");
            assertThat(found.summary()).contains("cannot be queued", "planted");
        });

        Cases.Case found = site.openCases().get(0);
        assertThatThrownBy(() -> site.books.run(sql -> site.redelivery().retry(sql, found)))
                .hasMessageContaining("still cannot be queued");
        site.sql("ALTER TABLE deliveries DROP CONSTRAINT planted");
        site.books.run(sql -> site.redelivery().retry(sql, found));
        soon().until(() -> site.openCases().isEmpty());
        assertThat(site.handler.accepted()).contains("evt_poison");
    }

    @Test
    void eventWhoseAttemptCannotBeRecordedBecomesACase() {
        refuse("event_id = 'evt_poison' AND latest <> '[]'");
        site.handler.behave(call -> call.eventId().equals("evt_poison") ? Reply.of(500) : Reply.OK);
        site.receive(paid("evt_poison", "pi_1", 100), paid("evt_2", "pi_2", 100));

        soon().until(site::status, status -> status.givenUp() == 1 && status.backlog() == 1);

        assertThat(site.handler.accepted()).containsExactly("evt_2");
        assertThat(site.openCases())
                .singleElement()
                .extracting(Cases.Case::summary)
                .asString()
                .contains("cannot be recorded");
    }

    @ParameterizedTest
    @CsvSource({"true, No event can be queued", "type <> 'trial', 20 payments in a row"})
    void queueThatTakesNoEventHaltsWithoutCasesAndGoesOnOnceMended(String refused, String said) {
        site.stop();
        refuse(refused);
        site.receive(IntStream.range(0, 20)
                .mapToObj(i -> paid("evt_" + i, "pi_" + i, 100))
                .toArray());
        site.start();

        awaitHalted(said);
        assertThat(site.openCases()).isEmpty();
        site.sql("ALTER TABLE deliveries DROP CONSTRAINT planted");

        site.awaitBacklog(0);
        assertThat(site.handler.accepted()).hasSize(20);
    }

    @Test
    void headerThatTheClientRefusesIsACaseUntilEveryEventHasOne() {
        site.stop();
        Handler usual = site.handlers.named("stripe");
        HandlerTarget target = new HandlerTarget(
                URI.create(trusting.url()),
                (id, payload, now) -> new Request(Map.of("Signature", id.contains("poison") ? "a\nb" : "ab"), payload),
                null);
        site.handlers = new Handlers(Map.of(
                "stripe",
                new Handler(
                        "stripe", usual.subscription(), target, usual.from(), 8, usual.timeout(), usual.backoff())));
        site.start();

        site.receive(paid("evt_poison", "pi_0", 100), paid("evt_sound", "pi_1", 100));
        soon().until(() -> trusting.accepted().contains("evt_sound")
                && site.status().backlog() == 1
                && site.status().givenUp() == 1);
        assertThat(site.openCases().get(0).summary()).contains("IllegalArgumentException");

        site.receive(IntStream.range(0, 60)
                .mapToObj(i -> paid("evt_poison_" + i, "pi_poison_" + i, 100))
                .toArray());
        awaitHalted("cannot be sent");
        assertThat(site.openCases()).hasSizeLessThanOrEqualTo(EventFailure.Streak.MOST_PAYMENTS);
    }
}
