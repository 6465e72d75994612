package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.semel.common.Json;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.NewCase;
import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Changes;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import dev.semel.topics.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cases, proof, replay's selections and monitoring, on one running deployment. */
class OperatorTest {
    private static Deployment semel;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.section("/cases").put("grace", "1s");
        semel.section("/sources/rival-stripe/forward")
                .put("url", "http://127.0.0.1:" + Machine.freePort())
                .put("secret", "whsec_of_the_handler");
        semel.section("/sources/rival-stripe/api")
                .put("key", "sk_test_plantedsecret")
                .put("url", "http://127.0.0.1:" + Machine.freePort());
        semel.environment().putAll(Map.of("SEMEL_LOG_FORMAT", "json", "SEMEL_LOG_LEVEL", "debug"));
        semel.start()
                .book(
                        paid("evt_proof", "pi_proof", 4_000),
                        refunded("evt_proof_refund", "re_proof", "ch_proof", "pi_proof", 500),
                        paid("evt_odd", "pi_odd", -1));
    }

    @AfterAll
    static void stop() {
        semel.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "payments | UPDATE payments SET refunded = 0 WHERE provider_id = 'pi_proof' | payment_differs",
                "events | UPDATE events SET facts = replace(facts, '4000', '4100') WHERE event_id = 'evt_proof' | payment_differs",
                "journal | UPDATE journal SET amount = 400 WHERE event_id = 'evt_proof_refund' | journal_differs",
                "journal | UPDATE journal SET debit = 'SALES' WHERE event_id = 'evt_proof_refund' | journal_differs",
                "journal | DELETE FROM journal WHERE event_id = 'evt_proof' | journal_differs",
                "daily_balances | UPDATE daily_balances SET captured = captured + 1 | balance_differs",
                "payments | DELETE FROM payments WHERE provider_id = 'pi_proof' | payment_missing",
                "transitions | DELETE FROM transitions WHERE event_id = 'evt_proof_refund' | transition_missing",
                "aliases | DELETE FROM aliases WHERE alias = 're_proof' | alias_missing",
                "events | DELETE FROM events WHERE event_id = 'evt_odd' | event_missing",
                "cases | DELETE FROM cases WHERE event_id = 'evt_odd' | case_missing"
            })
    void proofCatchesPlantedDamage(String table, String damage, String kind) {
        semel.drain();
        unguarded(table, "CREATE TABLE sound AS TABLE " + table + "; " + damage);
        try {
            assertThat(semel.job("/verify", "").path("problems").findValuesAsText("kind"))
                    .contains(kind);
        } finally {
            unguarded(table, "DELETE FROM %1$s; INSERT INTO %1$s TABLE sound; DROP TABLE sound".formatted(table));
        }
        semel.assertWhole();
    }

    private static void unguarded(String table, String statements) {
        semel.sql(sql -> sql.update("ALTER TABLE %1$s DISABLE TRIGGER USER; %2$s; ALTER TABLE %1$s ENABLE TRIGGER USER"
                .formatted(table, statements)));
    }

    @Test
    void verifyExitsWithOneOnlyWhenSomethingIsWrong() {
        semel.sql(sql -> sql.update("UPDATE payments SET amount = amount + 1 WHERE provider_id = 'pi_proof'"));
        Program.Result damaged = semel.run("verify");
        semel.sql(sql -> sql.update("UPDATE payments SET amount = amount - 1 WHERE provider_id = 'pi_proof'"));

        assertThat(damaged.out()).contains("payment_differs", "amount 4001");
        assertThat(damaged.status()).isEqualTo(1);
        assertThat(semel.run("verify", "--json").status()).isZero();
    }

    @Test
    void takenRepeatReplacesTheFirstVersionAndSurvivesAReplay() {
        semel.book(paid("evt_twice", "pi_twice", 500));
        semel.book(paid("evt_twice", "pi_twice", 900));
        ObjectNode request = Json.object().put("reason", "Stripe confirms 9.00").put("decision", "take_repeat");
        request.putArray("ids").add(caseOf("conflicting_event", "evt_twice").path("id"));

        assertThat(semel.job("/cases/resolve", request.deepCopy().put("dry_run", true))
                        .at("/data/0/note")
                        .asText())
                .contains("EUR 9.00 captured");
        assertThat(semel.payment("pi_twice").path("captured").asLong()).isEqualTo(500);
        assertThat(semel.admin("/cases/resolve", request.deepCopy().put("reason", " "))
                        .status())
                .isEqualTo(400);
        assertThat(semel.job("/cases/resolve", request).at("/data/0/state").asText())
                .isEqualTo("resolved");

        assertThat(semel.job("/replay?from=raw&payment=pi_twice", "")
                        .path("changed")
                        .asInt())
                .isZero();
        assertThat(semel.history("pi_twice").path("journal").findValuesAsText("cause"))
                .containsExactly("webhook", "operator");
        assertThat(semel.job("/cases/resolve", request).path("refused").asInt()).isEqualTo(1);
        assertThat(open("conflicting_event", "evt_twice")).isEmpty();
        assertThat(semel.get("/admin/audit").toString()).contains("Stripe confirms 9.00");
        semel.assertWhole();
    }

    @Test
    void firstDeliveryWinsEvenWhereTheRangeBeginsAfterIt() {
        semel.book(paid("evt_first", "pi_first", 500));
        Instant between = Instant.now();
        semel.book(paid("evt_first", "pi_first", 900));
        semel.sql(sql -> sql.update("DELETE FROM events WHERE event_id = 'evt_first'"));

        assertThat(semel.job("/replay?from=raw&since=" + between, "")
                        .path("added")
                        .asInt())
                .isEqualTo(1);
        assertThat(semel.payment("pi_first").path("captured").asLong()).isEqualTo(500);
    }

    @Test
    void unreadableEventsAreRetriedAndResolvedManyAtOnce() {
        for (int i = 0; i < 3; i++) {
            semel.deliver("rival-stripe", Gateway.STRIPE, "not JSON " + i);
        }
        semel.drain();

        Program.Result retried = semel.run("cases", "retry", "--source", "rival-stripe", "--kind", "unreadable_event");
        Program.Result resolved = semel.run(
                "cases",
                "resolve",
                "--source",
                "rival-stripe",
                "--kind",
                "unreadable_event",
                "--reason",
                "A probe",
                "--json");

        assertThat(retried.out()).contains("still unreadable: the body is not JSON", "0 done, 3 not");
        assertThat(retried.status()).isEqualTo(1);
        assertThat(resolved.json().path("done").asInt()).isEqualTo(3);
        assertThat(open("unreadable_event", "evt_odd")).as("another source's").hasSize(1);
    }

    @Test
    void retryBooksAnEventOnceItsCauseIsMended() {
        semel.book(paid("evt_mended", "pi_mended", 300));
        // As an adapter that could not read it would have left it.
        semel.sql(sql -> sql.update("""
                UPDATE events SET outcome = 'UNREADABLE', facts = NULL, payment_id = NULL WHERE event_id = 'evt_mended';
                INSERT INTO cases (id, kind, account, event_id, summary, evidence, opened_at)
                SELECT '%s', 'UNREADABLE_EVENT', account, event_id, '', json_build_object('place', place), received_at FROM events WHERE event_id = 'evt_mended'
                """.formatted(NewCase.id(CaseKind.UNREADABLE_EVENT, "stripe", "evt_mended"))));

        JsonNode result = semel.job(
                "/cases/retry",
                "{\"ids\": [%s]}"
                        .formatted(caseOf("unreadable_event", "evt_mended").path("id")));

        assertThat(result.at("/data/0/state").asText()).isEqualTo("closed");
        semel.assertWhole();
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
        assertThat(caseOf("order_paid_twice", "paid-twice").at("/evidence/payments"))
                .hasSize(2);

        semel.book(refunded("evt_order_refund", "re_order", "ch_order", "pi_order_b", 700));

        soon().until(() -> open("order_paid_twice", "paid-twice").isEmpty());
    }

    @Test
    void replaySelectsByTypePaymentAndOffset() {
        semel.drain();
        ConsumerRecord<byte[], byte[]> one = semel.records(Topics::clean).get(0);
        Function<String, Integer> read = filter ->
                semel.job("/replay?dry_run=true&" + filter, "").path("read").asInt();

        assertThat(read.apply("payment=re_proof")).isEqualTo(2);
        assertThat(read.apply("payment=pi_proof&type=refund.*")).isEqualTo(1);
        assertThat(read.apply("partition=%d&from_offset=%d&to_offset=%2$d".formatted(one.partition(), one.offset())))
                .isEqualTo(1);
        assertThat(read.apply("until=2020-01-01")).isZero();
        assertThat(List.of(
                        "since=soon",
                        "source=nowhere",
                        "from_offset=1",
                        "since=1h&until=2h",
                        "to_topic=" + semel.cluster().topics().clean()))
                .allMatch(bad -> semel.admin("/replay?" + bad, "").status() == 400);
    }

    @Test
    void jobIsTakenUpAfterItsRunnerDiesAndCanBeCancelled() {
        semel.sql(sql -> sql.update("""
                INSERT INTO jobs (id, kind, operator, request, attempt, lease_until, created_at, updated_at)
                VALUES ('job_orphan', 'verify', 'oncall', '{}', 1, now() + interval '1 second', now(), now()),
                       ('job_held', 'verify', 'oncall', '{}', 1, now() + interval '1 hour', now(), now())"""));

        assertThat(semel.run("jobs", "cancel", "job_held", "--json")
                        .json()
                        .path("state")
                        .asText())
                .isEqualTo("canceled");
        soon().until(() ->
                semel.get("/admin/jobs/job_orphan").path("state").asText().equals("done"));
    }

    @Test
    void paymentWithVeryManyRefundsStillFitsARecord() {
        semel.deliver(
                "rival-stripe",
                Gateway.STRIPE,
                paid("evt_many", "pi_many", 9_000).toString());
        Machine.inParallel(
                8,
                IntStream.range(0, 600).boxed().toList(),
                i -> semel.deliver(
                        "rival-stripe",
                        Gateway.STRIPE,
                        refunded("evt_many_" + i, "re_many_" + i, "ch_many", "pi_many", 1)
                                .toString()));

        JsonNode payment = soon().until(
                        () -> Changes.read(semel, Topics::changes).stream()
                                .map(change -> change.path("payment"))
                                .filter(found -> found.path("refunded").asLong() == 600)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        assertThat(payment.path("refunds")).hasSize(500);
        assertThat(payment.path("lists_shortened").asBoolean()).isTrue();
    }

    @Test
    void changesFitThePublishedSchema() throws IOException {
        JsonSchema schema = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                .getSchema(Files.readString(Machine.ROOT.resolve("docs/payment-change.schema.json")));
        Changes.assertInStep(semel);

        assertThat(Changes.read(semel, Topics::changes))
                .allSatisfy(change -> assertThat(schema.validate(change)).isEmpty());
        assertThat(schema.validate(Json.object())).isNotEmpty();
    }

    @Test
    void everyMetricThatTheRulesAndTheDashboardNameExistsAndEachAlertIsInTheRunbook() throws IOException {
        String rules = Files.readString(Machine.ROOT.resolve("monitoring/alerts.yml"));
        Set<String> named = Pattern.compile("semel_\\w+")
                .matcher(rules + Files.readString(Machine.ROOT.resolve("monitoring/dashboard.json")))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());

        soon().untilAsserted(() -> assertThat(Http.get(semel.apiPort(), "/metrics", Map.of())
                        .body()
                        .lines()
                        .map(line -> line.split("[{ ]", 2)[0]))
                .containsAll(named));
        assertThat(Files.readString(Machine.ROOT.resolve("docs/runbook.md")))
                .contains(Pattern.compile("alert: (\\w+)")
                        .matcher(rules)
                        .results()
                        .map(found -> found.group(1))
                        .toList());
    }

    @Test
    void logsAreJsonWithIdentifiersAndHoldNoSecretCardOrAddress() {
        String card = "4242424242424242";
        String address = "shopper@example.com";
        ObjectNode event = StripeEvents.with(
                StripeEvents.with(paid("evt_logged", "pi_logged", 100), "receipt_email", address), "description", card);
        semel.book(
                event,
                StripeEvents.with(event.deepCopy().put("id", "evt_logged_bad"), "amount", card),
                "{\"" + address + card);
        Http.post(
                semel.webhookPort(),
                "/webhooks/stripe",
                Map.of("Stripe-Signature", "t=1,v1=" + Deployment.SECRET),
                event.toString());
        for (String method : List.of(card, "pm_card_visa")) {
            Http.post(
                    semel.apiPort(),
                    "/v1/payments",
                    Map.of("Authorization", "Bearer " + Deployment.OTHER_API_KEY, "Idempotency-Key", "logged"),
                    Shop.order(Gateway.STRIPE, method)
                            .put("source", "rival-stripe")
                            .toString());
        }
        String payment = semel.payment("pi_logged").path("id").asText();

        assertThat(semel.log().lines().map(line -> Json.read(line, JsonNode.class)))
                .anyMatch(line -> line.path("source").asText().equals("stripe")
                        && line.path("event_id").asText().equals("evt_logged")
                        && line.path("payment_id").asText().equals(payment));
        assertThat(semel.log() + semel.program().output() + semel.all("/admin/cases"))
                .doesNotContain(
                        card,
                        address,
                        "plantedsecret",
                        "whsec_of_the_handler",
                        Deployment.SECRET,
                        Deployment.OTHER_API_KEY,
                        Deployment.TOKEN,
                        Servers.shared().password());
    }

    private static JsonNode caseOf(String kind, String about) {
        return soon().until(() -> open(kind, about), found -> found.size() == 1).get(0);
    }

    private static List<JsonNode> open(String kind, String about) {
        return semel.all("/admin/cases?state=open&kind=" + kind).stream()
                .filter(found -> found.toString().contains('"' + about + '"'))
                .toList();
    }
}
