package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Threads;
import dev.semel.forwarder.Forwarder;
import dev.semel.forwarder.Handlers;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.sandbox.Gateway;
import dev.semel.server.Configuration;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.testing.Machine;
import dev.semel.testing.OwnHandler;
import dev.semel.testing.OwnHandler.Call;
import dev.semel.testing.OwnHandler.Reply;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.Traffic;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ForwardingTest {
    private static final byte[] STANDARD_KEY = "the key of the picky handler".getBytes(UTF_8);
    private static final OwnHandler STRIPE = OwnHandler.forStripe();
    private static final OwnHandler ADYEN = OwnHandler.forAdyen();
    private static final OwnHandler DEAD = OwnHandler.forStripe();
    private static final OwnHandler PICKY = new OwnHandler(ForwardingTest::isSignedAsStandard);
    private static final OwnHandler LATE = OwnHandler.forStripe();
    private static Deployment semel;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        forward("stripe", STRIPE).put("concurrency", 4);
        forward("adyen-manual", ADYEN)
                .putObject("basic-auth")
                .put("user", "adyen")
                .put("password", "word");
        forward("rival-stripe", DEAD).put("first-wait", "2s").put("longest-wait", "1m");
        semel.source("late", "rival", "stripe");
        semel.source("later", "rival", "stripe");
        semel.source("picky", "rival", "stripe");
        forward("picky", PICKY)
                .put("signing", "standard-webhooks")
                .put("secret", "whsec_" + Base64.getEncoder().encodeToString(STANDARD_KEY))
                .put("retry-for", "5s")
                .putArray("types")
                .add("payment_intent.*")
                .add("refund.created");
        semel.start();
    }

    @AfterAll
    static void stop() {
        semel.close();
        List.of(STRIPE, ADYEN, DEAD, PICKY, LATE).forEach(OwnHandler::close);
    }

    private static ObjectNode forward(String source, OwnHandler handler) {
        return semel.section("/sources/" + source + "/forward")
                .put("url", handler.url())
                .put("secret", OwnHandler.SECRET)
                .put("first-wait", "100ms")
                .put("longest-wait", "1s");
    }

    private static boolean isSignedAsStandard(Call call) {
        return Machine.io(() -> {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(STANDARD_KEY, "HmacSHA256"));
            String text = String.join(".", call.header("webhook-id"), call.header("webhook-timestamp"), call.body());
            return call.header("webhook-signature")
                    .equals("v1," + Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8))));
        });
    }

    /** One at a time, so that they reach the clean topic in this order. */
    private static void receive(String source, ObjectNode... events) {
        for (ObjectNode event : events) {
            assertThat(semel.deliver(source, Gateway.STRIPE, event.toString()).status())
                    .isEqualTo(200);
            soon().until(() -> semel.sql(sql -> sql.exists(
                    "SELECT FROM events WHERE event_id = ?", event.path("id").asText())));
        }
    }

    private static JsonNode status(String source) {
        return semel.get("/admin/forwarding")
                .path("data")
                .valueStream()
                .filter(handler -> handler.path("source").asText().equals(source))
                .findFirst()
                .orElseThrow();
    }

    private static void awaitDelivered(String source) {
        soon().untilAsserted(() -> {
            JsonNode status = status(source);
            assertThat(status.path("unread").asLong(-1) == 0
                            && status.path("backlog").asLong() == 0)
                    .as(status.toString())
                    .isTrue();
        });
    }

    @Test
    void handlersThatFailAndGoDownEndWithEveryEventOnceAndInOrder() {
        Handlers handlers = Configuration.read(semel.configFile()).handlers();
        try (Books books = Books.open(semel.database(), List.of(), "test", 2, Clock.systemUTC());
                Forwarder second =
                        new Forwarder(semel.cluster(), "second", books, handlers, new SimpleMeterRegistry())) {
            soon().until(() -> second.health().isUp());
            failGoDownAndRestart();
        }
    }

    private static void failGoDownAndRestart() {
        Random luck = new Random(9);
        for (OwnHandler handler : List.of(STRIPE, ADYEN)) {
            handler.behave(call -> {
                Threads.sleep(Duration.ofMillis(10));
                return luck.nextInt(4) == 0 ? Reply.of(500) : Reply.OK;
            });
        }
        Traffic first = new Traffic(1, 60, Gateway.STRIPE, Gateway.ADYEN_MANUAL).sendTo(semel);
        soon().until(() -> STRIPE.accepted().size() > 20 && ADYEN.accepted().size() > 20);
        // Paused meanwhile, because an answer that is cut off is rightly followed by a second delivery.
        for (String source : List.of("stripe", "adyen-manual")) {
            act(source, "pause");
        }
        soon().until(() -> semel.sql(
                        sql -> sql.number(
                                "SELECT coalesce(sum(attempts), 0) FROM deliveries JOIN handlers ON id = handler WHERE paused_at < now() - interval '1 second'"))
                == STRIPE.calls().size() + ADYEN.calls().size());
        STRIPE.stop();
        ADYEN.stop();
        for (String source : List.of("stripe", "adyen-manual")) {
            act(source, "resume");
        }
        Traffic second = new Traffic(2, 60, Gateway.STRIPE, Gateway.ADYEN_MANUAL).sendTo(semel);
        semel.drain();
        Traffic.assertBooks(
                semel,
                Stream.concat(first.paid().stream(), second.paid().stream()).toList());
        soon().until(() -> status("stripe").path("down").asBoolean()
                && status("adyen-manual").path("down").asBoolean());
        assertThat(semel.isReady()).isTrue();

        receive("late", paid("evt_before_forward", "pi_late", 100));
        receive("later", paid("evt_from_beginning", "pi_later", 100));
        semel.program().kill();
        forward("late", LATE);
        forward("later", LATE).put("from", "beginning");
        semel.start();
        STRIPE.start();
        ADYEN.start();
        receive("late", paid("evt_after_forward", "pi_late", 100));
        first.sendTo(semel);
        semel.drain();
        List.of("stripe", "adyen-manual", "late", "later").forEach(ForwardingTest::awaitDelivered);

        assertThat(LATE.accepted()).containsExactlyInAnyOrder("evt_after_forward", "evt_from_beginning");
        assertThat(Stream.concat(STRIPE.accepted().stream(), ADYEN.accepted().stream()))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(first.eventIds().stream(), second.eventIds().stream())
                                .toList());
        assertInOrder(STRIPE, "stripe");
        assertInOrder(ADYEN, "adyen-manual");
        assertThat(STRIPE.mostAtOnce()).isBetween(2, 4);
        assertThat(ADYEN.calls()).allMatch(call -> call.header("Authorization").equals("Basic YWR5ZW46d29yZA=="));
        assertThat(semel.log()).doesNotContain(OwnHandler.SECRET);
    }

    private static void act(String source, String action) {
        assertThat(semel.admin("/forwarding/" + source + "/" + action, "").status())
                .isEqualTo(200);
    }

    /** Not even a failed attempt may come before the payment's earlier events were accepted. */
    private static void assertInOrder(OwnHandler handler, String account) {
        assertThat(handler.forged()).isEmpty();
        Map<String, List<String>> byPayment = semel.records(Topics::clean).stream()
                .map(Envelope::of)
                .filter(event -> event.account().equals(account))
                .collect(Collectors.groupingBy(
                        event -> new String(event.paymentKey(), UTF_8),
                        Collectors.mapping(Envelope::eventId, Collectors.toList())));
        assertThat(byPayment.values())
                .anyMatch(events -> events.size() > 2)
                .allSatisfy(events -> assertThat(handler.calls().stream()
                                .map(call -> events.indexOf(call.eventId()))
                                .filter(place -> place >= 0)
                                .toList())
                        .isSorted());
    }

    @Test
    void deadHandlerIsOnlyProbedAndHoldsUpNoOtherSource() {
        DEAD.behave(call -> Reply.of(503));
        Instant began = Instant.now();
        for (int i = 0; i < 100; i++) {
            semel.deliver(
                    "rival-stripe",
                    Gateway.STRIPE,
                    paid("evt_dead_" + i, "pi_dead_" + i, 100).toString());
        }
        receive("picky", paid("evt_alive", "pi_alive", 100));
        soon().until(() -> PICKY.accepted().contains("evt_alive")
                && status("rival-stripe").path("backlog").asLong() == 100);
        soon().until(() -> semel.metric("semel_forward_backlog{source=\"rival-stripe\"") == 100
                && semel.metric("semel_forward_down{source=\"rival-stripe\"") == 1);
        for (String name :
                List.of("attempts_total", "given_up_total", "request_seconds_count", "oldest_seconds", "paused")) {
            assertThat(semel.metric("semel_forward_" + name)).isNotNegative();
        }

        // Four failures, a full round of eight, and then at most two probes a second.
        assertThat((long) DEAD.calls().size())
                .isLessThanOrEqualTo(
                        14 + 2 * Duration.between(began, Instant.now()).toSeconds());
        assertThat(semel.run("forward", "status").out())
                .containsPattern("rival-stripe +handler down +100 .*the handler answered 503");

        assertThat(semel.run("forward", "skip", "rival-stripe", "--json")
                        .json()
                        .path("backlog")
                        .asLong(-1))
                .isZero();
    }

    @Test
    void failingEventHoldsUpOnlyItsOwnPaymentAndBecomesACaseThatCanBeRetried() {
        PICKY.behave(call -> call.eventId().startsWith("evt_bad")
                ? new Reply(307, Map.of("Location", PICKY.url() + "/elsewhere"))
                : Reply.OK);
        receive(
                "picky",
                paid("evt_bad_1", "pi_1", 500),
                refunded("evt_held_1", "re_1", "ch_1", "pi_1", 100),
                paid("evt_bad_2", "pi_2", 500),
                refunded("evt_held_2", "re_2", "ch_2", "pi_2", 100),
                StripeEvents.charged("evt_unwanted", "ch_3", "pi_3", 500),
                paid("evt_good", "pi_3", 500));
        soon().until(() -> status("picky").path("given_up").asLong() == 2
                && PICKY.accepted().contains("evt_good"));
        assertThat(PICKY.calls().stream().map(Call::eventId))
                .doesNotContain("evt_held_1", "evt_held_2", "evt_unwanted");
        String history = semel.run("payments", "show", "pi_1").out();
        assertThat(history)
                .contains("the handler answered 307, and redirects are not followed")
                .containsPattern("evt_held_1 +picky +- +waiting");

        PICKY.behave(call -> Reply.OK);
        assertThat(semel.run("cases", "retry", caseOf("evt_bad_1").id()).status())
                .isZero();
        assertThat(semel.run("cases", "resolve", caseOf("evt_bad_2").id(), "--reason", "Not needed")
                        .status())
                .isZero();
        awaitDelivered("picky");
        assertThat(PICKY.accepted())
                .containsSubsequence("evt_bad_1", "evt_held_1")
                .contains("evt_held_2")
                .doesNotContain("evt_bad_2");
        assertThat(caseOf("evt_bad_1").state()).isEqualTo(CaseState.CLOSED);
    }

    private static Cases.Case caseOf(String eventId) {
        return semel
                .sql(sql -> new Cases(new Accounts()).list(sql, null, CaseKind.UNDELIVERED_EVENT, null, null, 50))
                .data()
                .stream()
                .filter(found -> eventId.equals(found.eventId()))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void pauseHoldsDeliveriesWhileTheLedgerGoesOnAndARangeCanBeSentAgain() {
        assertThat(semel.run("forward", "pause", "picky").out()).contains("paused");
        receive(
                "picky",
                paid("evt_paused_1", "pi_paused", 500),
                refunded("evt_paused_2", "re_p", "ch_p", "pi_paused", 100));
        soon().until(() -> status("picky").path("backlog").asLong() == 2);
        assertThat(semel.run("forward", "status", "--wait", "1s").status()).isEqualTo(1);
        assertThat(PICKY.calls("evt_paused_1")).isEmpty();
        act("picky", "resume");
        awaitDelivered("picky");

        assertThat(semel.run("replay", "--to-handler", "--payment", "pi_paused").status())
                .isZero();
        awaitDelivered("picky");
        assertThat(PICKY.accepted())
                .filteredOn(id -> id.startsWith("evt_paused"))
                .containsExactly("evt_paused_1", "evt_paused_2", "evt_paused_1", "evt_paused_2");
        assertThat(semel.get("/admin/audit").toString()).contains("pause forwarding", "resume forwarding");

        Program.Result unknown = semel.run("forward", "pause", "adyen-automatic");
        assertThat(unknown.status()).isEqualTo(2);
        assertThat(unknown.error()).contains("has a forward setting");
    }
}
