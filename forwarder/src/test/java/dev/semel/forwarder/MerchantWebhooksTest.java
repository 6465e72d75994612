package dev.semel.forwarder;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.testing.OwnHandler;
import dev.semel.testing.OwnHandler.Call;
import dev.semel.testing.OwnHandler.Reply;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.testing.ledger.TestTopics;
import dev.semel.topics.Topics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** From the changes topic to a merchant's endpoints, which check each request with the Standard Webhooks library. */
@Execution(ExecutionMode.CONCURRENT)
class MerchantWebhooksTest {

    private final OwnHandler shipping = OwnHandler.forStandardWebhooks();
    private final OwnHandler mail = OwnHandler.forStandardWebhooks();
    private Handlers handlers;
    private TestLedger ledger;
    private TestTopics topics;
    private Forwarder forwarder;
    private Forwarding forwarding;

    @BeforeEach
    void start() {
        TestConfig config = new TestConfig();
        config.section("/topics").put("partitions", 2);
        Map.of("shipping", shipping, "mail", mail)
                .forEach((name, endpoint) -> config.section("/merchants/shop/webhooks/" + name)
                        .put("url", endpoint.url())
                        .put("secret", OwnHandler.STANDARD_SECRET)
                        .put("from", "beginning")
                        .put("first-wait", "100ms")
                        .put("longest-wait", "200ms")
                        .put("retry-for", name.equals("mail") ? "1s" : "1d"));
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
        shipping.close();
        mail.close();
    }

    /** Answers with the IDs of the payment's two changes. */
    private List<String> payAndRefund() {
        ledger.book(paid("evt_paid", "pi_1", 500), refunded("evt_refund", "re_1", "ch_1", "pi_1", 100));
        ledger.bookAt("rival-stripe", paid("evt_rival", "pi_rival", 900));
        topics.relay();
        String id = ledger.payment("pi_1").path("id").asText();
        return List.of(id + ":1", id + ":2");
    }

    private Redelivery redelivery() {
        return new Redelivery(handlers, topics.cluster().topics(), Clock.systemUTC());
    }

    private Cases.Case awaitCase() {
        return soon().until(
                        () -> ledger.sql(sql -> ledger.books().cases().list(sql, CaseState.OPEN, null, null, null, 10))
                                .data(),
                        open -> open.size() == 1)
                .get(0);
    }

    @Test
    void ownChangesArriveInOrderAndADeadEndpointHoldsUpNoOther() {
        mail.stop();
        shipping.behave(call -> call.header("Semel-Attempt").equals("1") ? Reply.of(500) : Reply.OK);
        List<String> changes = payAndRefund();

        soon().until(() -> shipping.accepted().equals(changes));
        Cases.Case givenUp = awaitCase();
        assertThat(givenUp.summary()).contains("shop:mail");
        assertThat(givenUp.source()).isEqualTo("stripe");
        assertThat(changes.get(0)).startsWith(givenUp.paymentId());
        mail.start();
        ledger.books().run(sql -> redelivery().retry(sql, givenUp));
        soon().until(() -> mail.accepted().equals(changes));

        assertThat(shipping.calls())
                .extracting(Call::eventId)
                .containsExactly(changes.get(0), changes.get(0), changes.get(1), changes.get(1));
        assertThat(topics.records(Topics::changes))
                .extracting(record -> new String(record.value(), UTF_8))
                .containsAll(mail.calls().stream().map(Call::body).toList());
        assertThat(ledger.<List<Forwarding.Sent>>sql(sql -> Forwarding.history(
                        sql,
                        ledger.books()
                                .payments()
                                .find(sql, List.of("stripe"), givenUp.paymentId())
                                .orElseThrow())))
                .extracting(Forwarding.Sent::source)
                .containsExactly("shop:mail", "shop:mail", "shop:shipping", "shop:shipping");
    }

    @Test
    void pauseAndReplayConcernOneEndpoint() {
        forwarding.pause("shop:mail", "oncall");
        List<String> changes = payAndRefund();
        soon().until(() -> shipping.accepted().equals(changes)
                && forwarding.status().get(1).backlog() == 0);
        String topic = topics.cluster().topics().changes();

        int queued =
                ledger.sql(sql -> redelivery().enqueue(sql, topic, topics.records(Topics::changes), "shop:shipping"));

        assertThat(queued).isEqualTo(2);
        soon().until(() -> shipping.accepted().size() == 4);
        assertThat(mail.calls()).isEmpty();
        forwarding.resume("shop:mail", "oncall");
        soon().until(() -> mail.accepted().equals(changes));
        assertThatThrownBy(() -> ledger.sql(sql ->
                        redelivery().enqueue(sql, topics.cluster().topics().clean(), List.of(), "shop:mail")))
                .hasMessageContaining("Replay from changes");
    }

    @Test
    @Tag("slow")
    void changesThatKafkaLostAreACaseOrComeFromTheLedger() {
        forwarding.pause("shop:mail", "oncall");
        List<String> changes = payAndRefund();
        soon().until(() -> shipping.accepted().equals(changes)
                && forwarding.status().get(0).backlog() == 2);

        topics.empty(Topics::changes);
        forwarding.resume("shop:mail", "oncall");
        Cases.Case outdated = awaitCase();
        assertThat(outdated.summary()).contains("its payment has changed since");
        ledger.sql(sql ->
                Cases.close(sql, List.of(outdated.id()), CaseState.RESOLVED, "oncall", "Outdated", Instant.now()));

        soon().until(() -> mail.accepted().equals(changes.subList(1, 2)));
        assertThat(Json.read(mail.calls().get(0).body(), JsonNode.class).path("payment"))
                .isEqualTo(ledger.payment("pi_1"));
    }

    @Test
    @Tag("slow")
    void paymentsWhoseChangesExpiredUnreadAreSentOnARetry() {
        soon().until(() -> forwarding.status().stream().allMatch(status -> status.unread() != null));
        forwarder.close();
        List<String> changes = payAndRefund();
        topics.empty(Topics::changes);
        forwarder = new Forwarder(topics.cluster(), "test", ledger.books(), handlers, new SimpleMeterRegistry());

        soon().until(() -> {
            List<Cases.Case> open = ledger.sql(
                            sql -> ledger.books().cases().list(sql, CaseState.OPEN, null, null, null, 10))
                    .data();
            open.forEach(gap -> ledger.books().run(sql -> redelivery().retry(sql, gap)));
            return open.isEmpty()
                    && !shipping.accepted().isEmpty()
                    && !mail.accepted().isEmpty();
        });

        assertThat(shipping.accepted()).isEqualTo(mail.accepted()).containsExactly(changes.get(1));
    }
}
