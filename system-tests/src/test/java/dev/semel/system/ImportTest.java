package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static dev.semel.testing.StripeEvents.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.booking.PreexistingPayments;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Changes;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import dev.semel.topics.Topics;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ImportTest {
    private static final int PAYMENTS = Integer.getInteger("semel.import.payments", 3_000);
    private static final String START = "2026-03-01T00:00:00Z";
    private static final String COLUMNS = "provider_id,created_at,currency,amount,captured,refunded\n";
    private static Deployment semel;
    private static Shop shop;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.section("/cases").put("grace", "200ms");
        semel.section("/sources/stripe").put("start", START);
        semel.section("/sources/adyen-manual").put("start", START);
        semel.source("bulk", "rival", "stripe");
        shop = Shop.of(semel, Sandbox.builder());
        semel.start();
    }

    @AfterAll
    static void stop() {
        try {
            semel.assertWhole();
        } finally {
            shop.close();
        }
    }

    private static Program.Result load(String source, String csv, Object... options) {
        return semel.run(Stream.concat(
                        Stream.of("import", semel.file("payments.csv", csv), "--source", source, "--json"),
                        Stream.of(options))
                .toArray());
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
        assertThat(semel.deliver("adyen-manual", Gateway.ADYEN_MANUAL, body).status())
                .isEqualTo(200);
        semel.drain();
    }

    private static String totals(String providerId) {
        JsonNode payment = semel.payment(providerId);
        return Stream.of("state", "captured", "refunded", "charged_back")
                .map(field -> payment.path(field).asText())
                .collect(Collectors.joining(" "));
    }

    private static List<String> paymentsWithOpenCases() {
        return semel.all("/admin/cases?state=open").stream()
                .map(found -> found.at("/evidence/provider_id").asText())
                .toList();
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
        Instant began = Instant.now();
        assertThat(load("bulk", csv.toString()).json().path("added").asInt()).isEqualTo(PAYMENTS);
        Instant between = Instant.now();
        JsonNode again = load("bulk", csv.toString()).json();
        System.out.printf(
                "%d payments: imported in %s, again in %s%n",
                PAYMENTS, Duration.between(began, between), Duration.between(between, Instant.now()));
        assertThat(again.path("unchanged").asInt()).isEqualTo(PAYMENTS);
        assertThat(again.path("booked")).isEmpty();

        Machine.inParallel(32, IntStream.range(0, PAYMENTS).boxed().toList(), i -> {
            String event = refund("bulk" + i, "pi_bulk" + i, 500).toString();
            soon().until(() -> semel.deliver("bulk", Gateway.STRIPE, event).status() == 200);
            return true;
        });
        semel.drain();

        JsonNode balance = semel.get("/admin/balances")
                .path("data")
                .valueStream()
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
        semel.deliver(
                "rival-stripe",
                Gateway.STRIPE,
                refund("startless", "pi_startless", 700).toString());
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

        Program.Result unsure = load("adyen-manual", csv, "--sub-account", "Shop");
        assertThat(unsure.status()).isEqualTo(1);
        assertThat(unsure.json().at("/doubts/first/0/what").asText()).contains("--as-of");
        assertThat(totals("P1")).isEqualTo("PARTIALLY_REFUNDED 5000 1500 0");

        assertThat(load("adyen-manual", csv, "--as-of", exported).status()).isZero();
        adyen("CAPTURE", "C_AFTER", "P1", 3000, exported.plusSeconds(7200));
        assertThat(totals("P1")).isEqualTo("PARTIALLY_REFUNDED 8000 1800 0");

        assertThat(load("adyen-manual", csv).json().path("unchanged").asInt()).isEqualTo(1);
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
        Program.Result rehearsed = load("stripe", csv, "--dry-run");
        assertThat(rehearsed.status()).isEqualTo(1);
        assertThat(rehearsed.json().at("/differences/first/0/provider_id").asText())
                .isEqualTo("ch_c");
        assertThat(semel.all("/v1/payments?provider_id=ch_a")).isEmpty();

        Program.Result booked = load("stripe", csv);
        assertThat(booked.status()).isZero();
        assertThat(booked.json().path("booked"))
                .isEqualTo(rehearsed.json().path("booked"))
                .hasToString("[{\"currency\":\"EUR\",\"captured\":1500,\"refunded\":500,\"charged_back\":0}]");
        assertThat(semel.all("/v1/payments?provider_id=ch_c")).isEmpty();
        assertThat(semel.payment("ch_a").path("created_at").asText()).isEqualTo("2025-06-07T02:38:54Z");

        semel.book(refund("a", "pi_a", 1000));
        assertThat(load("stripe", csv).json().path("booked")).isEmpty();
        assertThat(totals("pi_a")).isEqualTo("REFUNDED 1500 1500 0");
        assertThat(semel.payment("pi_a").path("imported").asBoolean()).isTrue();
        assertThat(semel.history("pi_a").toString()).doesNotContain("example.com");
    }

    @Test
    void badRowStopsTheWholeFileAndAWrongTotalIsCorrectedByImportingAgain() {
        String good = COLUMNS + "pi_typo,2025-01-01,EUR,500.00,500.00,0\n";
        Program.Result refused = load("stripe", good + "pi_bad,2025-01-01,EUR,5.00,5.00,6.00\n");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.error()).contains("payments.csv, line 3: refunded \"6.00\" is more than was captured");
        assertThat(semel.all("/v1/payments?provider_id=pi_typo")).isEmpty();

        load("stripe", good);
        JsonNode corrected = load("stripe", good.replace("500.00", "50.00")).json();
        assertThat(corrected.path("changed").asInt()).isEqualTo(1);
        assertThat(corrected.at("/booked/0/captured").asLong()).isEqualTo(-45_000);
        assertThat(totals("pi_typo")).isEqualTo("SUCCEEDED 5000 0 0");
    }

    @Test
    void importedPaymentsAreRefundedThroughTheApiAndMarkedDownstream() {
        shop.sandbox().webhooks().setEnabled(false);
        Map<String, String> stripe = Map.of(
                "Authorization",
                "Bearer " + shop.sandbox().apiKey(Gateway.STRIPE),
                "Content-Type",
                "application/x-www-form-urlencoded");
        String payment = "amount=5000&currency=eur&confirm=true&payment_method=pm_card_visa";
        String intent =
                atProvider("/v1/payment_intents", stripe, payment).path("id").asText();
        JsonNode other = atProvider("/v1/payment_intents", stripe, payment);
        String charge = other.path("latest_charge").asText();
        atProvider("/v1/refunds", stripe, "amount=1000&payment_intent=" + intent);
        atProvider("/v1/refunds", stripe, "amount=1000&charge=" + charge);
        Map<String, String> adyen =
                Map.of("X-API-Key", shop.sandbox().apiKey(Gateway.ADYEN_AUTOMATIC), "Content-Type", "application/json");
        String call = """
                {"merchantAccount": "Shop", "reference": "old", "amount": {"currency": "EUR", "value": %d}%s}""";
        String reference = atProvider("/v72/payments", adyen, call.formatted(5000, """
                , "returnUrl": "https://shop.example", "paymentMethod": {"type": "scheme", "storedPaymentMethodId": "pm_card_visa"}"""))
                .path("pspReference")
                .asText();
        atProvider("/v72/payments/" + reference + "/refunds", adyen, call.formatted(1000, ""));
        shop.awaitWebhooks();
        shop.sandbox().webhooks().setEnabled(true);
        String row = "%s,2025-01-01,EUR,50.00,50.00,10.00\n";
        load("stripe", COLUMNS + row.formatted(intent) + row.formatted(charge));
        load("adyen-automatic", COLUMNS + row.formatted(reference), "--sub-account", "Shop");

        for (String imported : List.of(intent, charge, reference)) {
            String refunds = Shop.path(semel.payment(imported), "/refunds");
            // The first refund shows which payment intent the charge belongs to.
            String id = imported.equals(charge) ? other.path("id").asText() : imported;
            shop.settle(refunds, Shop.fresh(), "{\"amount\": 1000}");
            shop.awaitWebhooks();
            assertThat(totals(id)).isEqualTo("PARTIALLY_REFUNDED 5000 2000 0");
            assertThat(shop.post(refunds, Shop.fresh(), "{\"amount\": 3001}").status())
                    .isEqualTo(409);
            shop.settle(refunds, Shop.fresh(), "{}");
            shop.awaitWebhooks();
            assertThat(totals(id)).isEqualTo("REFUNDED 5000 5000 0");
            assertThat(semel.history(id).path("operations")).hasSize(2);
        }
        assertThat(semel.all("/admin/payments?any_id=" + charge)).hasSize(1);
        assertThat(shop.sandbox().books().payments()).hasSize(3).allMatch(paid -> paid.refunded() == 5000);
        soon().pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            List<JsonNode> changes = Changes.read(semel, Topics::changes).stream()
                    .filter(change -> change.at("/payment/provider_id").asText().equals(intent))
                    .toList();
            assertThat(changes)
                    .hasSizeGreaterThan(2)
                    .allMatch(change -> change.at("/payment/imported").asBoolean());
            assertThat(changes.get(0).path("cause").asText()).isEqualTo("import");
        });
    }

    private static JsonNode atProvider(String path, Map<String, String> headers, String body) {
        Http.Answer answer = Http.post(shop.sandbox().url().getPort(), path, headers, body);
        assertThat(answer.status()).as(answer.body()).isIn(200, 201);
        return answer.json();
    }
}
