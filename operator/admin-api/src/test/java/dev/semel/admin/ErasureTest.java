package dev.semel.admin;

import static dev.semel.testing.StripeEvents.CREATED;
import static dev.semel.testing.StripeEvents.charged;
import static dev.semel.testing.StripeEvents.object;
import static dev.semel.testing.StripeEvents.with;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.api.http.Merchants;
import dev.semel.api.http.PaymentService;
import dev.semel.api.operation.OperationWaker;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.config.Address;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.Importer;
import dev.semel.importer.PaymentsUndo;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.ErasedCustomers;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.ledger.verify.BookCheck;
import dev.semel.repair.erasure.Erasure;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import dev.semel.testing.Merchant;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import dev.semel.web.Listener;
import dev.semel.web.Readiness;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Erasure through the real payments API, ledger and importer, checked by searching every column of the database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ErasureTest {
    private static final Executor OWN_THREAD = work -> new Thread(work).start();

    private TestLedger ledger;
    private Sandbox sandbox;
    private AutoCloseable webhooks;
    private PaymentService payments;
    private Listener api;
    private Merchant shop;
    private Erasure erasure;

    private record Ports(int webhookPort, int apiPort) implements Installation {}

    @BeforeAll
    void start() {
        TestConfig config = new TestConfig();
        Ports ports = new Ports(Machine.freePort(), Machine.freePort());
        sandbox = Merchant.startSandbox(Sandbox.builder().seed(3), config, ports.webhookPort());
        config.section("/sources/stripe").put("start", "2020-01-01");
        config.section("/merchants/rival").putArray("api-keys").add("rival-key-0123456789abcdef0123456789");
        config.source("rival-stripe", "rival", "stripe");
        ledger = new TestLedger(config, books -> books.with(new OperationWaker()), (root, sources) -> {});
        webhooks = ledger.listen(ports.webhookPort());
        Books books = ledger.books();
        payments = new PaymentService(
                books, books, ledger.sources(), ledger.settings().payments(), sql -> true, new SimpleMeterRegistry());
        api = Listener.start(
                new Address("127.0.0.1", ports.apiPort()),
                Topics.MAX_BODY_BYTES,
                new Readiness(Map::of),
                payments,
                books,
                new Merchants(ledger.settings()::credentials));
        shop = new Merchant(ports, sandbox);
        erasure = new Erasure(books, new ApiCustomerCalls(), now -> List.of());
    }

    @AfterEach
    void theBooksAreWhole() {
        sandbox.faults().clear();
        assertThat(ledger.books().snapshot(sql -> BookCheck.payments(sql, "")).flaws())
                .isEmpty();
        assertThat(ledger.books().snapshot(BookCheck::balances)).isEmpty();
    }

    @AfterAll
    void stop() throws Exception {
        sandbox.close();
        webhooks.close();
        api.close();
        payments.close();
        ledger.close();
    }

    @ParameterizedTest
    @EnumSource(Gateway.class)
    void nothingThatAnApiCallSaidOfTheCustomerIsLeftInAnyColumn(Gateway gateway) {
        String customer = "cus_Planted" + gateway;
        String street = "Plantedstreet" + gateway;
        String page = "plantedpage" + gateway;
        ObjectNode order = Merchant.order(gateway, "pm_card_visa")
                .put("customer", customer)
                .put("return_url", "https://shop.example/" + page);
        order.withObject("/provider_options/metadata").put("street", street);
        String key = Merchant.fresh();
        JsonNode paid = shop.settle("/v1/payments", key, order);
        awaitWebhooks();
        ObjectNode refund = Json.object().put("amount", 100);
        refund.withObject("/provider_options/metadata").put("street", street);
        shop.settle(Merchant.path(paid, "/refunds"), Merchant.fresh(), refund);
        awaitWebhooks();
        assertThat(columnsWith(customer)).contains("operations.instruction", "operations.call");
        assertThat(columnsWith(street)).contains("operations.instruction", "operations.call");
        List<JsonNode> balances = ledger.balances();

        ErasureResult result = erase(customer);

        assertThat(result.removed().payments()).containsExactly(paid.path("id").asText());
        // With manual capture, Semel makes a third call itself.
        assertThat(result.removed().apiCalls()).isEqualTo(gateway == Gateway.ADYEN_MANUAL ? 3 : 2);
        assertThat(Stream.of(customer, street, page).flatMap(value -> columnsWith(value).stream()))
                .isEmpty();
        assertThat(ledger.<Boolean>sql(sql -> sql.exists(
                        "SELECT FROM operations WHERE payment_id = ? AND instruction || call LIKE '%pm_card_visa%'",
                        paid.path("id").asText())))
                .isFalse();
        assertThat(ledger.balances()).isEqualTo(balances);

        JsonNode repeated = shop.settle("/v1/payments", key, order);
        assertThat(repeated).isEqualTo(((ObjectNode) paid.deepCopy()).putNull("customer_id"));
        assertThat(shop.debitsOf(order)).hasSize(1);
        shop.settle(Merchant.path(paid, "/refunds"), Merchant.fresh(), refund);
        awaitWebhooks();
        assertThat(columnsWith(customer)).isEmpty();
        assertThat(columnsWith(street)).isEmpty();
    }

    @Test
    void anUnresolvedCallKeepsItsRequestUntilItIsSettled() {
        JsonNode checkout = shop.pay(
                        Merchant.fresh(), Merchant.checkout(Gateway.STRIPE).put("customer", "cus_Shopping"))
                .json();

        ErasureResult result = erase("cus_Shopping");

        assertThat(result.kept().unresolvedCalls())
                .containsExactly(checkout.at("/operation/id").asText());
        assertThat(columnsWith("cus_Shopping")).containsExactlyInAnyOrder("operations.instruction", "operations.call");
        shop.payInBrowser(checkout, "pm_card_visa");
        soon().until(() -> columnsWith("cus_Shopping").isEmpty());
        assertThat(ledger.paymentsWith(checkout.path("id").asText())
                        .get(0)
                        .path("captured")
                        .asLong())
                .isEqualTo(5_000);
    }

    @Test
    void aNewPaymentOfAnErasedCustomerIsMadeAndKeepsNothing() {
        erase("cus_Returning");

        JsonNode paid = shop.paid(Merchant.order(Gateway.STRIPE, "pm_card_visa").put("customer", "cus_Returning"));
        awaitWebhooks();

        assertThat(paid.path("captured").asLong()).isEqualTo(5_000);
        assertThat(columnsWith("cus_Returning")).isEmpty();
    }

    @Test
    void itClearsEventsTheOutboxCasesAndJobsAndPublishesAChange() {
        ledger.book(paid("evt_a1", "pi_a", "cus_Ada"), paid("evt_b1", "pi_b", "cus_Adam"));
        ledger.book(with(charged("evt_w", "ch_waits", null, 700), "customer", "cus_Ada"));
        // A later event names another customer, so only a stored fact still names this one.
        ledger.book(
                paid("evt_c1", "pi_c", "cus_Ada"),
                paid("evt_c2", "pi_c", "cus_Bob").put("created", CREATED.getEpochSecond() + 60));
        ledger.book(with(StripeEvents.paid("evt_a1", "pi_a", 1), "customer", "cus_Ada"));
        ledger.books().run(sql -> {
            sql.update("""
                    UPDATE cases SET evidence = replace(evidence, '"facts":[', '"facts":["customer cus_Ada",'), state = 'RESOLVED',
                        closed_at = now(), closed_by = 'ana', reason = 'asked cus_Ada, not cus_Adam' WHERE event_id = 'evt_a1'""");
            sql.update("""
                    INSERT INTO jobs (id, kind, state, operator, request, created_at, updated_at)
                    VALUES ('job_1', 'replay', 'DONE', 'ana', '{"from":"clean","payment":"cus_Ada"}', now(), now())""");
        });
        assertThat(columnsWith("cus_Ada\\M"))
                .containsExactlyInAnyOrder(
                        "events.facts",
                        "payments.customer_id",
                        "outbox.changes",
                        "cases.evidence",
                        "cases.reason",
                        "jobs.request");
        JsonNode before = ledger.payment("pi_a");
        ErasureResult rehearsed = erase(new ErasureRequest("cus_Ada", "ticket 7", null, true));
        assertThat(erase(new ErasureRequest("cus_Ada", "ticket 7", null, true))).isEqualTo(rehearsed);
        assertThat(ledger.payment("pi_a")).isEqualTo(before);

        ErasureResult result = erase("cus_Ada");

        assertThat(columnsWith("cus_Ada\\M")).isEmpty();
        assertThat(result.removed()).isEqualTo(rehearsed.removed());
        assertThat(result.removed().payments()).hasSize(3);
        assertThat(List.of(
                        result.removed().events(),
                        result.removed().cases(),
                        result.removed().jobs()))
                .containsExactly(3, 1, 1);
        assertThat(ledger.payment("pi_b").path("customer_id").asText()).isEqualTo("cus_Adam");
        assertThat(ledger.payment("pi_c").path("customer_id").asText()).isEqualTo("cus_Bob");
        assertThat(columnsWith("not cus_Adam")).containsExactly("cases.reason");
        List<JsonNode> changes = ledger.sql(Outbox::next).announcements().stream()
                .filter(change -> change.paymentId().equals(before.path("id").asText()))
                .map(change -> Json.read(change.value(), JsonNode.class))
                .toList();
        assertThat(changes)
                .extracting(change -> change.path("event_id").asText())
                .containsExactly("evt_a1", "erasure");
        assertThat(changes.get(1).path("version").asLong())
                .isEqualTo(before.path("version").asLong() + 1);
        assertThat(changes.get(1).at("/payment/captured").asLong()).isEqualTo(5_000);
        assertThat(columnsWith(result.digest())).containsExactlyInAnyOrder("erased_customers.digest", "audit.details");

        ErasureResult again = erase("cus_Ada");
        assertThat(again.repeated()).isTrue();
        assertThat(again.removed()).isEqualTo(new ErasureResult.ErasedData(List.of(), 0, 0, 0, 0, 0));
    }

    @Test
    void itReachesWhatAnImportHasReplacedSoAnUndoDoesNotBringItBack() {
        String file =
                "provider_id,created_at,currency,amount,captured,refunded,customer_id\npi_twice,2019-05-01T10:00:00Z,EUR,20.00,20.00,0,cus_First\n";
        importFile(file);
        String second = importFile(file.replace("cus_First", "cus_Second").replace("20.00", "30.00"))
                .path("id")
                .asText();
        assertThat(columnsWith("cus_First")).isNotEmpty();

        erase("cus_First");
        assertThat(columnsWith("cus_First")).isEmpty();
        ledger.result(
                PaymentsUndo.KIND,
                new PaymentsUndo(ledger.books()),
                new PaymentsUndo.PaymentsUndoRequest(second, null));

        assertThat(ledger.payment("pi_twice").path("captured").asLong()).isEqualTo(2_000);
        assertThat(columnsWith("cus_First")).isEmpty();
    }

    @Test
    void itHoldsThroughLateEventsConflictsAndImports() {
        String file =
                "provider_id,created_at,currency,amount,captured,refunded,customer_id\npi_old,2019-05-01T10:00:00Z,EUR,20.00,20.00,0,cus_Late\n";
        assertThat(importFile(file).path("added").asLong()).isEqualTo(1);
        ledger.book(paid("evt_l1", "pi_l", "cus_Late"));
        assertThat(erase("cus_Late").removed().payments()).hasSize(2);

        ledger.book(
                with(charged("evt_l2", "ch_l", "pi_l", 5_000), "customer", "cus_Late"),
                paid("evt_l3", "pi_later", "cus_Late"));
        ledger.book(with(StripeEvents.paid("evt_l1", "pi_l", 1), "customer", "cus_Late"));

        assertThat(importFile(file).path("unchanged").asLong()).isEqualTo(1);
        assertThat(importFile(file.replace("pi_old", "pi_older")).path("added").asLong())
                .isEqualTo(1);
        assertThat(ledger.payment("pi_later").path("captured").asLong()).isEqualTo(5_000);
        assertThat(columnsWith("cus_Late")).isEmpty();
    }

    @Test
    void itMovesNoMoneyEvenWhereAPaymentsFactsWouldNowGiveOtherTotals() {
        ledger.book(paid("evt_s1", "pi_stale", "cus_Stale"));
        String restate = "UPDATE events SET facts = replace(facts, ?, ?) WHERE event_id = 'evt_s1'";
        ledger.sql(sql -> sql.update(restate, ",5000,", ",7000,"));
        JsonNode journal = ledger.history("pi_stale").path("journal");

        erase("cus_Stale");

        assertThat(columnsWith("cus_Stale")).isEmpty();
        assertThat(ledger.payment("pi_stale").path("captured").asLong()).isEqualTo(5_000);
        assertThat(ledger.history("pi_stale").path("journal")).isNotEmpty().isEqualTo(journal);
        ledger.sql(sql -> sql.update(restate, ",7000,", ",5000,"));
    }

    @Test
    void anErasureWaitsForABookingThatBeganBeforeIt() {
        List<Evidence> late = evidence(paid("evt_r1", "pi_r1", "cus_Racer"));
        CompletableFuture<ErasureResult> erased = ledger.sql(sql -> {
            ledger.books().ledger().book(sql, RepeatPolicy.FIRST_WINS, late);
            CompletableFuture<ErasureResult> waiting =
                    CompletableFuture.supplyAsync(() -> erase("cus_Racer"), OWN_THREAD);
            awaitWaiter();
            return waiting;
        });

        assertThat(erased.join().removed().payments()).hasSize(1);
        assertThat(columnsWith("cus_Racer")).isEmpty();
    }

    @Test
    void aBookingWaitsOnlyForTheErasureOfItsOwnCustomer() {
        CompletableFuture<Void> booked = ledger.sql(sql -> {
            erasure.erase(sql, "ana", new ErasureRequest("cus_Runner", "ticket 7", null, false));
            ledger.book(paid("evt_r2", "pi_r2", "cus_Bystander"));
            CompletableFuture<Void> waiting =
                    CompletableFuture.runAsync(() -> ledger.book(paid("evt_r3", "pi_r3", "cus_Runner")), OWN_THREAD);
            awaitWaiter();
            return waiting;
        });
        booked.join();

        assertThat(ledger.payment("pi_r2").path("customer_id").asText()).isEqualTo("cus_Bystander");
        assertThat(ledger.payment("pi_r3").path("captured").asLong()).isEqualTo(5_000);
        assertThat(columnsWith("cus_Runner")).isEmpty();
    }

    @Test
    void oneMerchantsErasureLeavesAnothersCustomerWithThatId() {
        ObjectNode ours = paid("evt_m1", "pi_ours", "cus_Shared");
        object(ours).putObject("metadata").put("order_id", "cus_Shared-1");
        ledger.book(ours);
        ledger.bookAt("rival-stripe", paid("evt_m2", "pi_theirs", "cus_Shared"));
        assertThatThrownBy(() -> erase("cus_Shared")).hasMessageContaining("rival and shop");

        ErasureResult result = erase(new ErasureRequest("cus_Shared", "ticket 7", "shop", false));
        ledger.bookAt("rival-stripe", paid("evt_m3", "pi_theirs_too", "cus_Shared"));

        assertThat(result.kept().namedInReferences())
                .containsExactly(ledger.payment("pi_ours").path("id").asText());
        assertThat(ledger.payment("pi_ours").path("customer_id").isNull()).isTrue();
        assertThat(ledger.payment("pi_theirs").path("customer_id").asText()).isEqualTo("cus_Shared");
        assertThat(ledger.payment("pi_theirs_too").path("customer_id").asText()).isEqualTo("cus_Shared");
    }

    @ParameterizedTest
    @CsvSource({
        "' ', ticket 7, , customer must be an ID",
        ", ticket 7, , customer must be an ID",
        "cus_Refused, ' ', , reason must say why",
        "cus_Refused, CUS_refused asked, , reason must not contain",
        "cus_Refused, ticket 7, nobody, merchant is not one"
    })
    void aBadRequestIsRefusedAndLeavesNoTrace(String customer, String reason, String merchant, String error) {
        assertThatThrownBy(() -> erase(new ErasureRequest(customer, reason, merchant, false)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(error)
                .hasMessageNotContaining("cus_Refused");
        assertThat(columnsWith(ErasedCustomers.digest("cus_Refused"))).isEmpty();
    }

    @Test
    void aMisspeltFieldIsRefused() {
        ErasureRequest request = new ErasureRequest("cus_Refused", "ticket 7", null, true);
        String body = Json.text(request);

        assertThat(Json.read(body, ErasureRequest.class)).isEqualTo(request);
        assertThatThrownBy(() -> Json.read(body.replace("dry_run", "dryrun"), ErasureRequest.class))
                .hasMessageContaining("no such field");
    }

    private ErasureResult erase(String customer) {
        return erase(new ErasureRequest(customer, "ticket 7", null, false));
    }

    private ErasureResult erase(ErasureRequest request) {
        return ledger.sql(sql -> erasure.erase(sql, "ana", request));
    }

    private static ObjectNode paid(String event, String intent, String customer) {
        return with(StripeEvents.paid(event, intent, 5_000), "customer", customer);
    }

    private List<Evidence> evidence(ObjectNode event) {
        return ledger.records("stripe", event).stream()
                .map(record -> new EventReader(ledger.sources()).read(record, Envelope.of(record), Cause.WEBHOOK))
                .toList();
    }

    private JsonNode importFile(String csv) {
        ObjectNode request = Json.object().put("source", "stripe").put("as_of", "2020-01-02T00:00:00Z");
        request.set("file", Json.tree(ledger.upload("payments.csv", csv)));
        return ledger.result(
                Importer.KIND,
                new Importer(ledger.books(), ledger.sources()),
                Json.read(request.toString(), ImportRequest.class));
    }

    private void awaitWebhooks() {
        assertThat(Machine.io(() -> sandbox.webhooks().awaitDelivered(Duration.ofMinutes(1))))
                .isTrue();
    }

    private void awaitWaiter() {
        soon().until(() -> ledger.sql(sql -> sql.exists("""
                SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
                WHERE locktype = 'advisory' AND NOT granted AND datname = current_database()""")));
    }

    /** Searches every column of every table, whatever its type, so that a new one is covered by itself. */
    private List<String> columnsWith(String pattern) {
        return ledger.sql(sql -> sql.list(sql.one("""
                SELECT 'WITH sought AS (SELECT ?::text AS pattern) ' || string_agg(format(
                    'SELECT %L WHERE EXISTS (SELECT FROM %I stored, sought WHERE %s ~ sought.pattern)', table_name || '.' || column_name, table_name,
                    format(CASE data_type WHEN 'bytea' THEN 'encode(stored.%I, ''escape'')' ELSE 'stored.%I::text' END, column_name)), ' UNION ALL ')
                FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
                WHERE table_schema = current_schema() AND table_type = 'BASE TABLE'
                """, String.class), String.class, pattern));
    }
}
