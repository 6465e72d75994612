package dev.semel.system;

import static dev.semel.testing.StripeEvents.charged;
import static dev.semel.testing.StripeEvents.event;
import static dev.semel.testing.StripeEvents.object;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.Http;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** From the webhook port to the read routes, one kind of event at a time. */
class PipelineTest {
    private static Deployment semel;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.section("/cases").put("grace", "1s");
        semel.source("stripe-second-endpoint", "shop", "stripe").put("account", "stripe");
        semel.start();
    }

    @AfterAll
    static void stop() {
        semel.close();
    }

    @Test
    void repeatsAreCountedInTheHistoryAndBookedOnce() {
        ObjectNode event = paid("evt_repeat", "pi_repeat", 5_000);
        semel.deliver("stripe-second-endpoint", Gateway.STRIPE, event.toPrettyString());
        semel.book(
                event,
                event.deepCopy().put("pending_webhooks", 2),
                charged("evt_repeat_charge", "ch_repeat", "pi_repeat", 5_000));

        JsonNode history = semel.history("pi_repeat");
        assertThat(history.path("events"))
                .extracting(
                        seen -> seen.path("id").asText(),
                        seen -> seen.path("duplicates").asInt())
                .containsExactly(tuple("evt_repeat", 2), tuple("evt_repeat_charge", 0));
        assertThat(history.path("journal"))
                .extracting(
                        entry -> entry.path("debit").asText(),
                        entry -> entry.path("credit").asText(),
                        entry -> entry.path("amount").asInt())
                .containsExactly(tuple("PROVIDER_CLEARING", "SALES", 5_000));
        assertThat(history.path("transitions"))
                .extracting(
                        step -> step.path("to").asText(),
                        step -> step.path("cause").asText())
                .containsExactly(tuple("SUCCEEDED", "webhook"));
    }

    @Test
    void reusedIdIsNotBookedAndBecomesOneCase() {
        semel.book(
                paid("evt_reused", "pi_reused", 5_000),
                paid("evt_reused", "pi_reused", 9_000),
                paid("evt_reused", "pi_reused", 9_000));

        assertThat(semel.payment("pi_reused").path("captured").asInt()).isEqualTo(5_000);
        List<JsonNode> cases = cases("conflicting_event", "evt_reused");
        assertThat(cases).hasSize(1);
        assertThat(semel.run("cases", "show", cases.get(0).path("id").asText()).out())
                .contains("90.00 EUR", "50.00 EUR", "Next step");
    }

    @Test
    void unreadableEventsAreAcknowledgedBecomeCasesAndHoldNothingUp() {
        semel.book(
                "not JSON, and from shopper@example.com",
                "{\"type\":\"no.id\"}",
                "[".repeat(5_000) + "]".repeat(5_000),
                with(paid("evt_bad_amount", "pi_bad", 1), "amount", "12.5"),
                paid("evt_after_bad", "pi_after_bad", 700));

        assertThat(semel.payment("pi_after_bad").path("captured").asInt()).isEqualTo(700);
        assertThat(semel.run("cases", "list", "--kind", "unreadable_event", "--json")
                        .out())
                .contains("not JSON", "id is missing", "nested deeper", "data.object.amount is not a whole number")
                .doesNotContain("shopper@example.com");
    }

    @Test
    void largestBodyFitsEveryTopicAndOneByteMoreIsRefused() {
        semel.book(
                padded(paid("evt_large", "pi_large", 100), Topics.MAX_BODY_BYTES),
                padded(paid("evt_large", "pi_large", 200), Topics.MAX_BODY_BYTES));
        Http.Answer tooLarge = semel.deliver(
                "stripe", Gateway.STRIPE, padded(paid("evt_larger", "pi_large", 100), Topics.MAX_BODY_BYTES + 1));

        assertThat(semel.payment("pi_large").path("captured").asInt()).isEqualTo(100);
        assertThat(cases("conflicting_event", "evt_large")).hasSize(1);
        assertThat(tooLarge.status()).as(tooLarge.body()).isEqualTo(413);
    }

    private static String padded(ObjectNode event, int bytes) {
        return event.put(
                        "pad",
                        "x".repeat(bytes - event.put("pad", "").toString().length()))
                .toString();
    }

    @Test
    void eachPortServesItsOwnRoutesOnly() {
        for (String path : List.of("/v1/payments", "/admin/status", "/metrics", "/")) {
            assertThat(Http.get(semel.webhookPort(), path, Map.of("Authorization", "Bearer " + Deployment.TOKEN))
                            .status())
                    .as(path)
                    .isEqualTo(404);
        }
        assertThat(Http.post(semel.apiPort(), "/webhooks/stripe", Map.of(), "{}")
                        .status())
                .isEqualTo(404);
        assertThat(Http.post(semel.webhookPort(), "/webhooks/nobody", Map.of(), "{}")
                        .json()
                        .path("detail")
                        .asText())
                .isEqualTo("No such source");
        assertThat(Http.get(semel.webhookPort(), "/health/readiness", Map.of()).status())
                .isEqualTo(200);
        assertThat(semel.get("/admin/status", Deployment.API_KEY).status()).isEqualTo(401);
        assertThat(semel.get("/v1/payments", Deployment.TOKEN).status()).isEqualTo(401);
    }

    @Test
    void liveEventAtATestSourceIsStoredAndNeverBooked() {
        semel.book(paid("evt_live", "pi_live", 100).put("livemode", true));

        assertThat(semel.all("/v1/payments?provider_id=pi_live")).isEmpty();
        assertThat(semel.records(Topics::raw))
                .extracting(record -> Envelope.of(record).eventId())
                .contains("evt_live");
    }

    @Test
    void cleanTopicCarriesTheProvidersEventAsACloudEvent() {
        ObjectNode event = paid("evt_cloud", "pi_cloud", 100);
        semel.book(event);

        ConsumerRecord<byte[], byte[]> record = semel.records(Topics::clean).stream()
                .filter(seen -> Envelope.of(seen).eventId().equals("evt_cloud"))
                .findFirst()
                .orElseThrow();
        assertThat(record.value()).asString(UTF_8).isEqualTo(event.toString());
        assertThat(record.headers())
                .extracting(header -> header.key() + "=" + new String(header.value(), UTF_8))
                .contains(
                        "ce_specversion=1.0",
                        "ce_id=evt_cloud",
                        "ce_source=stripe",
                        "ce_type=payment_intent.succeeded",
                        "ce_subject=pi_cloud");
    }

    @Test
    void commandsSendFollowAndShowAPayment() {
        assertThat(semel.run("send", "stripe", "--label", "tour", "--times", 2).out())
                .contains("answered 200, 200");
        JsonNode sent = semel.run("send", "stripe", "--label", "tour", "--example", "refund", "--json")
                .json();
        semel.drain();
        String providerId = sent.at("/events/0/provider_id").asText();

        assertThat(semel.run("payments", "show", providerId).out()).contains("PARTIALLY_REFUNDED", "PROVIDER_CLEARING");
        assertThat(semel.run("payments", "list", "--state", "partially_refunded")
                        .out())
                .contains(providerId);
        assertThat(semel.run("balances").out()).contains("stripe", "EUR");
        assertThat(semel.run("status").status()).isZero();
        assertThat(semel.run(
                                "tail",
                                "--since",
                                "1h",
                                "--count",
                                semel.records(Topics::raw).size())
                        .out())
                .containsPattern("DUPLICATE .* " + providerId);
        assertThat(semel.run("payments", "show", "nothing").status()).isEqualTo(1);
        assertThat(semel.run("send", "nobody").status()).isEqualTo(2);
    }

    @Test
    void sendersTextCannotDriveTheTerminal() {
        ObjectNode event = paid("evt_escape", "pi_escape", 100);
        object(event).putObject("metadata").put("order_id", "A\u001b[2J\u009b\nB");
        semel.book(event);

        assertThat(semel.run("payments", "show", "pi_escape").out()).contains("A\\u001b[2J\\u009b\\u000aB");
        assertThat(semel.run("payments", "show", "pi_escape", "--json")
                        .json()
                        .at("/payment/order_id")
                        .asText())
                .isEqualTo("A\u001b[2J\u009b\nB");
    }

    private static List<JsonNode> cases(String kind, String eventId) {
        return semel.all("/admin/cases?kind=" + kind).stream()
                .filter(found -> found.path("event_id").asText().equals(eventId))
                .toList();
    }
}
