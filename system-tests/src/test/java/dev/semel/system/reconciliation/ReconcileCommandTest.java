package dev.semel.system.reconciliation;

import static dev.semel.system.rig.Deployment.soon;
import static dev.semel.testing.AdyenRows.HEADER;
import static dev.semel.testing.AdyenRows.NOON;
import static dev.semel.testing.AdyenRows.paid;
import static dev.semel.testing.AdyenRows.settled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.core.Money;
import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.testing.AdyenRows;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reconciliation and month-end, through the packaged command. */
class ReconcileCommandTest {
    private static Deployment semel;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.source("month-end", "shop", "adyen").put("capture", "manual");
        semel.start();
    }

    @AfterAll
    static void stop() {
        semel.close();
    }

    @Test
    void aRealBatchMatchesItsWebhooks() {
        Path file = Machine.SHARED.resolve("samples/settlements/adyen/sdr_batch_380.csv");
        assumeTrue(Files.exists(file), "no samples beside the repository");
        List<String> events = new ArrayList<>();
        Machine.io(() -> Files.readAllLines(file)).stream()
                .map(line -> line.split(",", -1))
                .filter(cells -> cells[7].matches("Settled|Refunded"))
                .forEach(cells -> {
                    boolean refund = cells[7].equals("Refunded");
                    Money amount = Money.of(
                            new BigDecimal(cells[refund ? 10 : 11])
                                    .movePointRight(2)
                                    .longValueExact(),
                            "USD");
                    Instant at = Instant.parse(cells[5].replace(' ', 'T') + "+01:00");
                    events.add(AdyenRows.event(
                            cells[1],
                            "AUTHORISATION",
                            cells[2],
                            cells[2],
                            amount,
                            refund ? at.minus(Duration.ofDays(30)) : at));
                    if (refund) {
                        events.add(AdyenRows.event(cells[1], "REFUND", cells[2], cells[8], amount, at));
                    }
                });
        deliver("adyen-automatic", events);

        Program.Result run = semel.run("reconcile", file, "--source", "adyen-automatic", "--json");

        assertThat(run.status()).as(run.out()).isZero();
        assertThat(Stream.of("/lines", "/matched", "/discrepancies", "/adds_up", "/totals/0/payouts")
                        .map(field -> run.json().at(field).toString()))
                .containsExactly("228", "226", "[]", "true", "5530807");
        assertThat(semel.history("1829098024817852").at("/settlements/0").toString())
                .contains("\"status\":\"settled\"", "\"fee\":30", "\"payout\":\"batch 380\"");
    }

    @Test
    void aDiscrepancyIsShownInEachFormUntilItsWebhookComes() {
        deliver("adyen-manual", List.of(paid("1829000000000001", 1_000, NOON)));
        Path file = semel.file(
                "march.csv",
                HEADER
                        + settled("1829000000000001", 1_000, NOON)
                        + settled("LOST", 2_000, NOON).replace("order-LOST", "=1+1"));

        Program.Result table = semel.run("reconcile", file, "--source", "adyen-manual");
        Program.Result sheet = semel.run("reconcile", file, "--source", "adyen-manual", "--csv");
        JsonNode json = semel.run("reconcile", file, "--source", "adyen-manual", "--json")
                .json();

        assertThat(List.of(table.status(), sheet.status())).containsOnly(1);
        assertThat(table.out())
                .containsPattern("EUR +30.00 +0.20 +0.00 +29.80 +0.00")
                .containsPattern("missing_in_ledger +3 +LOST")
                .contains("does not add up", "semel backfill");
        assertThat(sheet.out().lines()).hasSize(3);
        assertThat(sheet.out())
                .contains(
                        "\nmatched,march.csv,2,",
                        ",'1829000000000001,",
                        "\nmissing_in_ledger,march.csv,3,",
                        ",'=1+1,EUR,20.00,,");
        assertThat(json.at("/discrepancies/0").toString())
                .startsWith("{\"kind\":\"missing_in_ledger\",\"provider_id\":\"LOST\",\"line\":3,");
        Http.Answer download =
                semel.get("/admin/reconciliations/" + json.path("id").asText() + "/sheet.csv", Deployment.TOKEN);
        assertThat(download.body()).isEqualTo(sheet.out());
        assertThat(download.header("content-type")).startsWith("text/csv");
        assertThat(semel.get("/admin/reconciliations/job_none/sheet.csv", Deployment.TOKEN)
                        .status())
                .isEqualTo(404);
        assertThat(semel.get("/admin/journal.csv", Deployment.API_KEY).status()).isEqualTo(401);

        deliver("adyen-manual", List.of(paid("LOST", 2_000, NOON)));
        soon().until(() -> semel.get(
                        "/admin/cases/" + json.at("/discrepancies/0/case_id").asText())
                .path("state")
                .asText()
                .equals("closed"));
    }

    @Test
    void anUnusableFileExitsWithTwo() {
        Path file = semel.file("swapped.csv", HEADER + settled("A", 1_000, NOON).replace("2024-03-14", "03/04/2024"));

        Program.Result refused = semel.run("reconcile", file, "--source", "adyen-manual", "--json");

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.out()).isEmpty();
        assertThat(refused.error()).contains("swapped.csv, line 2", "day and month could be swapped", "--date-order");
        assertThat(semel.run("reconcile", file, "--source", "adyen-manual", "--date-order", "day-first", "--csv")
                        .out())
                .contains("2024-04-03T12:00:00Z");
    }

    @Test
    void aMonthEndsInTheStatedZone() {
        deliver("month-end", List.of(paid("MARCH", 1_000, Instant.parse("2023-03-31T21:59:59Z"))));
        deliver("month-end", List.of(paid("APRIL", 2_000, Instant.parse("2023-03-31T22:00:00Z"))));

        Program.Result journal =
                semel.run("journal", "export", "--month", "2023-03", "--zone", "Europe/Paris", "--source", "month-end");
        Program.Result balances = semel.run("balances", "--as-of", "2023-03-31", "--zone", "Europe/Paris");

        assertThat(journal.out().lines().skip(1))
                .singleElement()
                .asString()
                .startsWith("2023-03-31,2023-03-31T23:59:59.000+02:00,")
                .contains(",MARCH,order-MARCH,CAPTURE,false,PROVIDER_CLEARING,SALES,10.00,EUR,webhook,");
        assertThat(balances.out())
                .contains("Through 2023-03-31T23:59:59.999+02:00 (Europe/Paris)")
                .containsPattern("month-end +Shop +EUR +10.00 ");
        assertThat(semel.get("/admin/journal.csv?source=month-end&to=2023-03-31", Deployment.TOKEN)
                        .body()
                        .lines())
                .hasSize(3);
        assertThat(semel.get("/admin/journal.csv?source=month-end&to=2023-03-31&by=booked", Deployment.TOKEN)
                        .body()
                        .lines())
                .hasSize(1);
    }

    private static void deliver(String source, List<String> events) {
        assertThat(Machine.inParallel(
                        8,
                        events,
                        event -> semel.deliver(source, Gateway.ADYEN_MANUAL, event)
                                .status()))
                .containsOnly(200);
        semel.drain();
    }
}
