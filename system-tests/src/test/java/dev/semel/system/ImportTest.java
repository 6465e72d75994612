package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Changes;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Shop;
import dev.semel.testing.AdyenRows;
import dev.semel.testing.Http;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ImportTest {
    private static final String START = "2026-03-01T00:00:00Z";
    private static final String COLUMNS = "provider_id,created_at,currency,amount,captured,refunded\n";
    private static Deployment semel;
    private static Shop shop;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.section("/sources/stripe").put("start", START);
        semel.section("/sources/adyen-manual").put("start", START);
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

    private static String totals(String providerId) {
        JsonNode payment = semel.payment(providerId);
        return Stream.of("state", "captured", "refunded", "charged_back")
                .map(field -> payment.path(field).asText())
                .collect(Collectors.joining(" "));
    }

    @Test
    void exitStatusTellsWhetherAFileWasBookedNeedsALookOrWasRefused() {
        Instant exported = Instant.parse("2026-04-01T12:00:00Z");
        String csv = COLUMNS + "P1,2026-02-01,EUR,80.00,50.00,15.00\n";
        semel.deliver(
                "adyen-manual",
                Gateway.ADYEN_MANUAL,
                AdyenRows.event("REFUND", "P1", "R1", 300, exported.plusSeconds(3600)));
        semel.drain();

        assertThat(load("adyen-manual", csv, "--sub-account", "Shop").status())
                .as("a doubt")
                .isEqualTo(1);
        assertThat(load("adyen-manual", csv, "--as-of", exported).status()).isZero();
        assertThat(load("stripe", COLUMNS + "pi_unheard,2026-03-02,EUR,5.00,5.00,0\n", "--dry-run")
                        .status())
                .as("a difference")
                .isEqualTo(1);
        assertThat(load("stripe", COLUMNS + "pi_unheard,2026-03-02,EUR,5.00,5.00,0\n")
                        .status())
                .as("a difference outside a dry run")
                .isZero();
        Program.Result refused = load("stripe", COLUMNS + "pi_bad,2025-01-01,EUR,5.00,5.00,6.00\n");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.error()).contains("payments.csv, line 2: refunded \"6.00\" is more than was captured");
    }

    @Test
    void importSaysHowItIsTakenBack() {
        Object file = semel.file("wrong.csv", COLUMNS + "pi_mistake,2026-02-01,EUR,80.00,80.00,0\n");
        assertThat(semel.run("import", file).error()).contains("--source NAME");
        String printed = semel.run("import", file, "--source", "stripe").out();
        Object[] undo =
                printed.substring(printed.indexOf("import undo job_")).strip().split(" ");

        Program.Result undone = semel.run(undo);

        assertThat(undone.out())
                .as(undone.error())
                .containsPattern("No longer imported +1")
                .contains("-80.00");
        assertThat(semel.all("/admin/payments?any_id=pi_mistake")).isEmpty();
        assertThat(semel.run(undo).error()).contains("undone already");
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
