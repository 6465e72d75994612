package dev.semel.forwarder;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.OwnHandler;
import dev.semel.testing.OwnHandler.Call;
import dev.semel.testing.OwnHandler.Reply;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.testing.ledger.TestTopics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** From the clean topic to a merchant's handler. Each test has a forwarder of its own, so that they wait side by side. */
@Execution(ExecutionMode.CONCURRENT)
class ForwarderTest {
    private final OwnHandler handler = OwnHandler.forStripe();
    private Handlers handlers;
    private TestLedger ledger;
    private TestTopics topics;
    private Forwarder forwarder;
    private Forwarding forwarding;

    @BeforeEach
    void start() {
        TestConfig config = new TestConfig();
        config.section("/topics").put("partitions", 1);
        config.section("/sources/stripe/forward")
                .put("url", handler.url())
                .put("secret", OwnHandler.SECRET)
                .put("from", "beginning")
                .put("first-wait", "100ms")
                .put("longest-wait", "1s");
        ledger = new TestLedger(config, books -> books, (root, sources) -> handlers = Handlers.read(root, sources));
        topics = new TestTopics(ledger);
        forwarder = new Forwarder(topics.cluster(), "test", ledger.books(), handlers, new SimpleMeterRegistry());
        forwarding = new Forwarding(topics.cluster(), ledger.books(), handlers);
    }

    @AfterEach
    void stop() {
        forwarder.close();
        forwarding.close();
        topics.close();
        ledger.close();
        handler.close();
    }

    @Test
    void failingEventHoldsUpItsOwnPaymentAloneAndIsThenDeliveredFirst() {
        handler.behave(call -> call.eventId().equals("evt_failing") ? Reply.of(500) : Reply.OK);
        receive(
                paid("evt_failing", "pi_1", 500),
                refunded("evt_held", "re_1", "ch_1", "pi_1", 100),
                paid("evt_other", "pi_2", 500));

        soon().until(() ->
                handler.calls("evt_failing").size() > 1 && handler.accepted().contains("evt_other"));
        assertThat(handler.calls("evt_held")).isEmpty();
        handler.behave(call -> Reply.OK);
        awaitDelivered();

        assertThat(handler.accepted()).containsExactly("evt_other", "evt_failing", "evt_held");
        assertThat(handler.forged()).isEmpty();
    }

    @Test
    void pausedHandlerIsSentNothingAndASkippedBacklogStaysUnsent() {
        forwarding.pause("stripe", "oncall");
        receive(paid("evt_skipped", "pi_1", 500));
        soon().until(() -> status().backlog() == 1);
        forwarding.skip("stripe", "oncall");
        receive(paid("evt_held", "pi_1", 500));
        soon().until(() -> status().backlog() == 1);
        assertThat(handler.calls()).isEmpty();

        forwarding.resume("stripe", "oncall");
        awaitDelivered();

        assertThat(handler.accepted()).containsExactly("evt_held");
    }

    @Test
    void retryAfterIsHonoured() {
        handler.behave(call ->
                call.header("Semel-Attempt").equals("1") ? new Reply(429, Map.of("Retry-After", "1")) : Reply.OK);
        receive(paid("evt_patient", "pi_patient", 100));
        soon().until(() ->
                status().backlog() == 0 && !handler.calls("evt_patient").isEmpty());
        handler.behave(call -> Reply.OK);
        List<Call> calls = handler.calls("evt_patient");
        assertThat(calls).hasSize(2);
        assertThat(Duration.between(calls.get(0).at(), calls.get(1).at()))
                .isGreaterThanOrEqualTo(Duration.ofMillis(990));
    }

    @Test
    @Tag("slow")
    void answerPastTheSizeLimitCountsAsNoneAndOneAtTheLimitAsDelivered() {
        handler.behave(call -> new Reply(
                200, Map.of(), (8 << 20) + (call.header("Semel-Attempt").equals("1") ? 1 : 0)));
        receive(paid("evt_wordy", "pi_wordy", 100));

        soon().until(() -> !handler.calls("evt_wordy").isEmpty() && status().backlog() == 0);

        assertThat(handler.calls("evt_wordy")).hasSize(2);
    }

    @Test
    void positionsOfAnotherLogAreReadAgainWithoutSendingAnythingTwice() {
        receive(paid("evt_once", "pi_once", 100));
        soon().until(() -> handler.accepted().contains("evt_once"));
        awaitDelivered();
        ledger.sql(sql -> sql.update("UPDATE handler_positions SET next_offset = next_offset + 1000000"));
        receive(paid("evt_after_restore", "pi_once", 100));
        soon().until(() -> handler.accepted().contains("evt_after_restore"));
        assertThat(handler.accepted()).containsOnlyOnce("evt_once");
    }

    private void receive(Object... events) {
        topics.publish("stripe", events);
    }

    private HandlerStatus status() {
        return forwarding.status().get(0);
    }

    private void awaitDelivered() {
        soon().until(this::status, status -> Objects.equals(status.unread(), 0L) && status.backlog() == 0);
    }
}
