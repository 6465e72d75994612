package dev.semel.importer;

import static dev.semel.testing.StripeEvents.object;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.booking.DoubtCases;
import dev.semel.ledger.booking.PreexistingPayments;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.verify.BookCheck;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Imported totals, and the events that come before and after them. */
@Tag("slow")
class ImporterTest {
    private static final int PAYMENTS = Integer.getInteger("semel.import.payments", 3_000);
    private static final String START = "2026-03-01T00:00:00Z";
    private static final String COLUMNS = "provider_id,created_at,currency,amount,captured,refunded\n";

    @AutoClose
    private static final TestLedger semel = open();

    private static final Importer IMPORTER = new Importer(semel.books(), semel.sources());
    private static final PaymentsUndo UNDO = new PaymentsUndo(semel.books());

    private static TestLedger open() {
        TestConfig config = new TestConfig();
        config.section("/sources/stripe").put("start", START);
        config.section("/sources/adyen-manual").put("start", START);
        config.source("bulk", "rival", "stripe");
        return new TestLedger(config);
    }

    @AfterAll
    static void verifyTheBooks() {
        for (String after = ""; after != null; ) {
            String from = after;
            BookCheck.Checked checked = semel.sql(sql -> BookCheck.payments(sql, from));
            assertThat(checked.flaws()).isEmpty();
            after = checked.last();
        }
        assertThat(semel.sql(BookCheck::balances)).isEmpty();
    }

    @Test
    void manyPaymentsAreImportedTwiceThenRefundedByWebhookAndTheBooksAreRight() {
        StringBuilder csv = new StringBuilder(COLUMNS);
        long captured = 0;
        long refunded = 0;
        for (int i = 0; i < PAYMENTS; i++) {
            long amount = 2000L + i % 977;
            long before = i % 3 == 0 ? 500 : 0;
            csv.append("pi_bulk%d,2025-06-%02d 10:00,EUR,%3$s,%3$s,%4$s\n"
                    .formatted(i, 1 + i % 28, BigDecimal.valueOf(amount, 2), BigDecimal.valueOf(before, 2)));
            captured += amount;
            refunded += before + 500;
        }
        assertThat(load("bulk", csv.toString()).path("added").asInt()).isEqualTo(PAYMENTS);
        JsonNode again = load("bulk", csv.toString());
        assertThat(again.path("unchanged").asInt()).isEqualTo(PAYMENTS);
        assertThat(again.path("booked")).isEmpty();

        semel.bookAt(
                "bulk",
                IntStream.range(0, PAYMENTS)
                        .mapToObj(i -> refund("bulk" + i, "pi_bulk" + i, 500))
                        .toArray());

        JsonNode balance = semel.balances().stream()
                .filter(row -> row.path("source").asText().equals("bulk"))
                .findFirst()
                .orElseThrow();
        assertThat(balance.path("captured").asLong()).isEqualTo(captured);
        assertThat(balance.path("refunded").asLong()).isEqualTo(refunded);
        long right = semel.sql(sql -> sql.number("""
                SELECT count(*) FROM payments, LATERAL (SELECT substr(provider_id, 8)::int AS i) numbered
                WHERE account = 'bulk' AND state = 'PARTIALLY_REFUNDED' AND doubtful_since IS NULL AND version = 2
                  AND captured = CASE WHEN account = 'bulk' THEN 2000 + i % 977 END
                  AND refunded = CASE WHEN account <> 'bulk' THEN NULL WHEN i % 3 = 0 THEN 1000 ELSE 500 END
                """));
        assertThat(right).isEqualTo(PAYMENTS);
    }

    @Test
    void refundOrDisputeOfAnOlderPaymentMarksItAndOpensNoCase() {
        adyen("CHARGEBACK", "D1", "OLD1", 5000, Instant.now());
        semel.book(refund("older", "pi_older", 700));
        semel.bookAt("rival-stripe", refund("startless", "pi_startless", 700));
        soon().until(() -> paymentsWithOpenCases().contains("pi_startless"));

        assertThat(paymentsWithOpenCases()).doesNotContain("pi_older", "OLD1");
        for (String older : List.of("pi_older", "OLD1")) {
            assertThat(semel.payment(older).path("incomplete_history").asBoolean())
                    .isTrue();
            assertThat(semel.payment(older).path("imported").asBoolean(true)).isFalse();
            assertThat(semel.payment(older).path("version").asInt()).isEqualTo(1);
        }

        semel.book(refund("early", "pi_new", 700));
        semel.book(StripeEvents.paid("evt_new", "pi_new", 900));
        assertThat(semel.payment("pi_new").path("incomplete_history").asBoolean(true))
                .isFalse();

        List<Accounts.Account> late =
                List.of(new Accounts.Account("rival-stripe", "stripe", "rival", "rival-stripe", Instant.parse(START)));
        try (Books books = Books.open(semel.database(), late, "test", 1, Clock.systemUTC())) {
            soon().until(() -> !paymentsWithOpenCases().contains("pi_startless"));
            books.database()
                    .run(sql ->
                            PreexistingPayments.mark(sql, books.ledger(), "stripe", List.of("pi_settled", "pi_older")));
            books.database().run(sql -> PreexistingPayments.mark(sql, books.ledger(), "stripe", List.of("pi_settled")));
        }
        assertThat(semel.payment("pi_settled").path("incomplete_history").asBoolean())
                .isTrue();
        assertThat(semel.history("pi_settled").path("events"))
                .singleElement()
                .matches(event -> event.path("duplicates").asInt() == 0);
    }

    @Test
    void totalsMergeWithEventsFromBeforeAndAfterTheExport() {
        Instant exported = Instant.parse("2026-04-01T12:00:00Z");
        String csv = COLUMNS + "P1,2026-02-01,EUR,80.00,50.00,15.00\n";
        adyen("REFUND", "R_INSIDE", "P1", 500, exported.minusSeconds(3600));
        adyen("REFUND", "R_AFTER", "P1", 300, exported.plusSeconds(3600));

        JsonNode unsure = load("adyen-manual", csv, Map.of("sub_account", "Shop"));
        assertThat(needsALook(unsure)).isTrue();
        assertThat(unsure.at("/doubts/first/0/what").asText()).contains("--as-of");
        assertThat(totals("P1")).isEqualTo("PARTIALLY_REFUNDED 5000 1500 0");

        assertThat(needsALook(load("adyen-manual", csv, Map.of("as_of", exported.toString()))))
                .isFalse();
        adyen("CAPTURE", "C_AFTER", "P1", 3000, exported.plusSeconds(7200));
        assertThat(totals("P1")).isEqualTo("PARTIALLY_REFUNDED 8000 1800 0");

        assertThat(load("adyen-manual", csv).path("unchanged").asInt()).isEqualTo(1);
        assertThat(totals("P1")).isEqualTo("PARTIALLY_REFUNDED 8000 1800 0");
        assertThat(semel.payment("P1").path("imported").asBoolean()).isTrue();
        soon().until(() -> !paymentsWithOpenCases().contains("P1"));
    }

    @Test
    void stripesExportIsRehearsedThenBookedAndItsChargesJoinTheirIntents() {
        String csv = """
                id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Status,Customer Email
                ch_a,2025-06-07 02:38:54,15.00,5.00,eur,true,Paid,buyer@example.com
                ch_b,2025-06-07 03:00:00,20.00,0.00,eur,false,Failed,buyer@example.com
                ch_c,2026-03-02 03:00:00,20.00,0.00,eur,true,Paid,buyer@example.com
                """;
        JsonNode rehearsed = load("stripe", csv, Map.of("dry_run", true));
        assertThat(needsALook(rehearsed)).isTrue();
        assertThat(rehearsed.at("/differences/first/0/provider_id").asText()).isEqualTo("ch_c");
        assertThat(semel.payments("ch_a")).isEmpty();

        JsonNode booked = load("stripe", csv);
        assertThat(booked.at("/doubts/first")).isEmpty();
        assertThat(booked.path("booked"))
                .isEqualTo(rehearsed.path("booked"))
                .hasToString("[{\"currency\":\"EUR\",\"captured\":1500,\"refunded\":500,\"charged_back\":0}]");
        assertThat(semel.payments("ch_c")).isEmpty();
        assertThat(semel.payment("ch_a").path("created_at").asText()).isEqualTo("2025-06-07T02:38:54Z");

        semel.book(refund("a", "pi_a", 1000));
        assertThat(load("stripe", csv).path("booked")).isEmpty();
        assertThat(totals("pi_a")).isEqualTo("REFUNDED 1500 1500 0");
        assertThat(semel.payment("pi_a").path("imported").asBoolean()).isTrue();
        assertThat(semel.history("pi_a").toString()).doesNotContain("example.com");
    }

    @Test
    void badRowStopsTheWholeFileAndAWrongTotalIsCorrectedByImportingAgain() {
        String good = COLUMNS + "pi_typo,2025-01-01,EUR,500.00,500.00,0\n";
        Job<?, ?> refused = semel.run(
                Importer.KIND, IMPORTER, request("stripe", good + "pi_bad,2025-01-01,EUR,5.00,5.00,6.00\n", Map.of()));
        assertThat(refused.state()).isEqualTo(Job.State.REFUSED);
        assertThat(refused.error()).contains("payments.csv, line 3: refunded \"6.00\" is more than was captured");
        assertThat(semel.payments("pi_typo")).isEmpty();

        load("stripe", good);
        JsonNode corrected = load("stripe", good.replace("500.00", "50.00"));
        assertThat(corrected.path("changed").asInt()).isEqualTo(1);
        assertThat(corrected.at("/booked/0/captured").asLong()).isEqualTo(-45_000);
        assertThat(totals("pi_typo")).isEqualTo("SUCCEEDED 5000 0 0");
    }

    @Test
    void importIntoTheWrongSourceIsUndoneOnceAndCanBeMadeAgain() {
        String csv = COLUMNS
                + IntStream.range(0, 2_000)
                        .mapToObj("pi_wrong%d,2025-06-01,CHF,10.00,10.00,1.00\n"::formatted)
                        .collect(Collectors.joining());
        String wrong = load("stripe", csv).path("id").asText();

        assertThat(undo(wrong))
                .hasToString(
                        "{\"removed\":2000,\"restored\":0,\"kept\":0,\"booked\":[{\"currency\":\"CHF\",\"captured\":-2000000,\"refunded\":-200000,\"charged_back\":0}]}");
        assertThat(semel.payments("pi_wrong7")).isEmpty();
        assertThat(semel.balances())
                .filteredOn(row -> row.path("currency").asText().equals("CHF"))
                .allMatch(row -> row.path("captured").asLong() == 0
                        && row.path("refunded").asLong() == 0);
        assertThat(paymentsWithOpenCases()).noneMatch(id -> id.startsWith("pi_wrong"));
        assertThat(refusalOfUndoing(wrong)).contains("undone already");
        assertThat(refusalOfUndoing("job_other")).contains("No import of payments has this ID");

        assertThat(load("stripe", COLUMNS + "pi_wrong7,2025-06-01,EUR,10.00,10.00,1.00\n")
                        .path("added")
                        .asInt())
                .isEqualTo(1);
        assertThat(totals("pi_wrong7")).isEqualTo("PARTIALLY_REFUNDED 1000 100 0");
    }

    /** The latest import that is not undone stands. Two of them give the same total. */
    @ParameterizedTest
    @ValueSource(strings = {"012", "021", "102", "120", "201", "210"})
    void importsOfOnePaymentAreUndoneInAnyOrder(String order) {
        String id = "pi_order" + order;
        TreeMap<Integer, Long> standing = new TreeMap<>(Map.of(0, 10L, 1, 30L, 2, 30L));
        List<String> imports = standing.values().stream()
                .map(total -> load("stripe", COLUMNS + "%s,2025-01-01,EUR,%2$d.00,%2$d.00,0\n".formatted(id, total))
                        .path("id")
                        .asText())
                .toList();

        for (int which : order.chars().map(Character::getNumericValue).toArray()) {
            undo(imports.get(which));
            standing.remove(which);
            assertThat(semel.payments(id).stream()
                            .map(payment -> payment.path("captured").asLong()))
                    .isEqualTo(
                            standing.isEmpty()
                                    ? List.of()
                                    : List.of(100 * standing.lastEntry().getValue()));
        }
    }

    @Test
    void eventsOutlastAnUndoneImport() {
        String job = load(
                        "stripe",
                        COLUMNS + "pi_outlast,2025-01-01,EUR,50.00,50.00,5.00\n",
                        Map.of("as_of", "2025-02-01"))
                .path("id")
                .asText();
        semel.book(refund("outlast", "pi_outlast", 700), refund("never", "pi_never", 700));
        assertThat(totals("pi_outlast")).isEqualTo("PARTIALLY_REFUNDED 5000 1200 0");

        undo(job);

        assertThat(totals("pi_outlast")).isEqualTo(totals("pi_never")).endsWith(" 700 0");
        assertThat(semel.payment("pi_outlast").path("incomplete_history").asBoolean())
                .isTrue();
        assertThat(semel.payment("pi_outlast").path("imported").asBoolean(true)).isFalse();
    }

    private static JsonNode undo(String job) {
        return semel.result(PaymentsUndo.KIND, UNDO, new PaymentsUndo.PaymentsUndoRequest(job, null));
    }

    private static String refusalOfUndoing(String job) {
        return semel.run(PaymentsUndo.KIND, UNDO, new PaymentsUndo.PaymentsUndoRequest(job, null))
                .error();
    }

    /** A refund that is made now. */
    private static ObjectNode refund(String id, String intent, long amount) {
        ObjectNode event = StripeEvents.refunded("evt_" + id, "re_" + id, intent.replace("pi_", "ch_"), intent, amount);
        object(event).put("created", Instant.now().getEpochSecond());
        return event.put("created", Instant.now().getEpochSecond());
    }

    private static void adyen(String code, String reference, String payment, long amount, Instant at) {
        String body = """
                {"live": "false", "notificationItems": [{"NotificationRequestItem": {"eventCode": "%s", "success": "true",
                 "pspReference": "%s", "originalReference": "%s", "merchantAccountCode": "Shop", "merchantReference": "A-1",
                 "amount": {"value": %d, "currency": "EUR"}, "eventDate": "%s"}}]}""".formatted(code, reference, payment, amount, at);
        semel.bookAt("adyen-manual", body);
    }

    private static String totals(String providerId) {
        JsonNode payment = semel.payment(providerId);
        return Stream.of("state", "captured", "refunded", "charged_back")
                .map(field -> payment.path(field).asText())
                .collect(Collectors.joining(" "));
    }

    private static JsonNode load(String source, String csv) {
        return load(source, csv, Map.of());
    }

    private static JsonNode load(String source, String csv, Map<String, ?> options) {
        return semel.result(Importer.KIND, IMPORTER, request(source, csv, options));
    }

    private static ImportRequest request(String source, String csv, Map<String, ?> options) {
        ObjectNode request =
                Json.object().put("source", source).put("dry_run", false).put("minor_units", false);
        request.set("file", Json.tree(semel.upload("payments.csv", csv)));
        request.setAll((ObjectNode) Json.tree(options));
        return Json.read(request.toString(), ImportRequest.class);
    }

    private static boolean needsALook(JsonNode result) {
        return !result.at("/doubts/first").isEmpty()
                || !result.at("/differences/first").isEmpty();
    }

    /** After a sweep without grace, which opens every case that would ever come. */
    private static List<String> paymentsWithOpenCases() {
        semel.books().database().run(sql -> DoubtCases.sweep(sql, Duration.ZERO, Instant.now()));
        return semel.cases(CaseState.OPEN, null).stream()
                .map(found -> found.at("/evidence/provider_id").asText())
                .toList();
    }
}
