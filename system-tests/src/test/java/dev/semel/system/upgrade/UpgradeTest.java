package dev.semel.system.upgrade;

import static dev.semel.system.upgrade.ServiceClient.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.sandbox.BalanceMovement;
import dev.semel.system.upgrade.Installation.Printed;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The release fills a data folder, and today's code opens it. Tests that compare with the release come first; those
 * without an order change the data, and run after them.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeTest {
    /** The release's command must print the same for these, whichever version answers it. */
    private static final List<String> REPORTS =
            List.of("payments list", "balances --as-of 2026-01-31", "journal export --month 2026-02", "jobs list");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private static Path folder;

    private static final ServiceClient semel = new ServiceClient();
    private static StripeAndShop outside;
    private static Installation release;
    private static Installation today;
    private static Installation.Started service;
    private static ReleaseData data;
    private static EveryRead reads;
    private static List<Printed> releasedReports;
    private static List<BalanceMovement> debitsBeforeUpgrade;

    @BeforeAll
    static void fillWithTheReleaseAndUpgrade() throws Exception {
        release = new Installation("release", Release.checkout(), folder);
        outside = new StripeAndShop();
        Path dataFolder = Files.createDirectory(folder.resolve("semel-data"));
        Files.writeString(dataFolder.resolve("semel.yaml"), semel.configuration(outside));
        Files.writeString(folder.resolve("report.csv"), ReleaseData.REPORT);
        Files.writeString(folder.resolve("import.csv"), ReleaseData.IMPORT);

        service = release.up();
        data = new ReleaseData(semel, outside);
        data.fill();
        release.archiveClasses();
        releasedReports = Machine.inParallel(2, REPORTS, release::run);
        reads = new EveryRead(semel);
        Printed stopped = service.stop();
        assertThat(stopped.status()).as(stopped.error()).isZero();

        debitsBeforeUpgrade = outside.stripe().books().debits();

        today = new Installation("today", Machine.ROOT, folder);
        service = today.up();
        semel.getARequestRefused();
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            service.stop();
        }
        if (outside != null) {
            outside.close();
        }
    }

    @Test
    @Order(1)
    void theOldCommandPrintsTheSameReports() {
        List<Printed> reports = Machine.inParallel(2, REPORTS, release::run);

        for (int i = 0; i < REPORTS.size(); i++) {
            assertThat(releasedReports.get(i).out()).as(REPORTS.get(i)).containsPattern("EUR|reconcile");
            assertThat(reports.get(i).status()).as("%s", reports.get(i)).isZero();
            assertThat(reports.get(i).out()).isEqualTo(releasedReports.get(i).out());
        }
    }

    @Test
    @Order(2)
    void everyReadGivesTheSameAnswer() {
        List<String> changes = reads.changes();
        assertThat(changes).withFailMessage(() -> String.join("\n", changes)).isEmpty();
    }

    @Test
    @Order(3)
    void theUnfinishedJobGoesOn() {
        String job = semel.each("/admin/jobs?kind=backfill", "id").get(0);

        outside.restoreReplies();

        JsonNode ended = semel.awaitJob(job);
        assertThat(ended.at("/result/dry_run").asBoolean()).as("%s", ended).isTrue();
        assertThat(ended.at("/result/listed").asInt()).as("%s", ended).isPositive();
    }

    /** Before the report is imported again, which adds the payout's reference. */
    @Test
    @Order(3)
    void theStoredReportsFeesAndPayoutAreBooked() {
        patiently().until(() -> !semel.each("/admin/payouts", "id").isEmpty());

        assertThat(today.run("books balances --source adyen").out())
                .containsIgnoringWhitespaces("Shop FEES EUR 1.00")
                .containsIgnoringWhitespaces("Shop RESERVE EUR 10.00")
                .containsIgnoringWhitespaces("Shop IN_TRANSIT EUR 100.00");
        assertThat(today.run("payouts show "
                                + semel.each("/admin/payouts", "id").get(0))
                        .out())
                .containsIgnoringWhitespaces("Amount 100.00 EUR State IN_TRANSIT")
                .containsIgnoringWhitespaces("6: gross 101.00, fees 1.00, net 100.00")
                .contains("has no text for the bank");
    }

    @ParameterizedTest(name = "semel {0}")
    @Order(4)
    @CsvSource(delimiter = '|', textBlock = """
            status                                         | 0 | ledger UP 0
            payments show pi_refunds                       | 0 | Refund 10.00 SUCCEEDED re_january
            payments show ADYEN1                           | 0 | settled 40.00 EUR 0.10 39.90 EUR
            payments show pi_nowhere                       | 1 | No payment has the identifier
            cases list                                     | 0 | order_paid_twice open adyen
            cases retry --kind unreadable_event --dry-run  | 1 | 0 done, 1 not
            forward status                                 | 0 | stripe paused
            signature refusals                             | 0 | missing_signature
            tail --since 1d --count 3                      | 0 | new stripe payment_intent.
            audit                                          | 0 | admin pause forwarding source stripe
            verify                                         | 1 | entry_misdated
            replay --dry-run --json                        | 0 | "changed":0
            positions reset --dry-run --json               | 0 | "data":[]
            reconcile report.csv --source adyen            | 1 | 7 lines, 0 of them new. Matched with the ledger: 2
            import import.csv --source stripe --as-of 2026-01-01T00:00Z | 0 | Imported before, the same 2
            send adyen --example payment                   | 0 | adyen answered 200
            """)
    void theOldCommandDrivesTheNewService(String command, int status, String expected) {
        Printed printed = release.run(command);

        assertThat(printed.status()).as("semel %s: %s", command, printed).isEqualTo(status);
        assertThat(printed.out() + printed.error()).as("semel " + command).containsIgnoringWhitespaces(expected);
    }

    /** The release dated all 19.00 of pi_totals in February, and 7.00 of it was refunded in January. */
    @Test
    @Order(5)
    void misdatedEntriesAreNamedAndMended() {
        String payment = semel.payment("pi_totals").path("id").asText();
        // Not through today, because the unknown payment may be resolved at any moment.
        String totals = semel.get("/admin/balances?as_of=2026-02-28").body();
        String journal = semel.get("/admin/journal.csv?to=2026-02-28").body();
        long january = refundedByTheEndOfJanuary();
        assertThat(semel.perform("/admin/verify", "").at("/result/problems"))
                .singleElement()
                .satisfies(flaw -> {
                    assertThat(flaw.path("kind").asText()).isEqualTo("entry_misdated");
                    assertThat(flaw.path("detail").asText()).contains("Wrongly dated: " + payment + ".");
                });

        Printed preview = today.run("journal mend --dry-run");
        assertThat(preview.out())
                .as("%s", preview)
                .containsIgnoringWhitespaces("2026-01 EUR 0.00 7.00 0.00")
                .containsIgnoringWhitespaces("2026-02 EUR 0.00 -7.00 0.00");
        assertThat(semel.get("/admin/journal.csv?to=2026-02-28").body()).isEqualTo(journal);

        Printed mended = today.run("journal mend --json");
        assertThat(mended.status()).as("%s", mended).isZero();
        assertThat(mended.out()).containsIgnoringWhitespaces("\"mended\":1,\"entries\":2");
        assertThat(refundedByTheEndOfJanuary()).isEqualTo(january + 700);
        assertThat(semel.get("/admin/balances?as_of=2026-02-28").body()).isEqualTo(totals);
        assertThat(semel.get("/admin/journal.csv?to=2026-02-28").body().lines())
                .containsAll(journal.lines().toList());
        assertThat(semel.each("/admin/audit", "action")).contains("mend");
        assertThat(semel.perform("/admin/journal/mend", "").at("/result/mended").asInt(-1))
                .isZero();
        assertThat(succeeds("verify")).contains("the books are whole");
    }

    private static long refundedByTheEndOfJanuary() {
        return semel.each("/admin/balances?as_of=2026-01-31", "refunded").stream()
                .mapToLong(Long::parseLong)
                .sum();
    }

    @Test
    void aRepeatedRequestGetsItsStoredAnswer() {
        assertThat(data.settledWrites()).isNotEmpty().allSatisfy(write -> {
            Http.Answer again = semel.write(write.path(), write.key(), write.body());
            assertThat(again.body()).isEqualTo(write.answer().body());
            assertThat(again.status()).isEqualTo(write.answer().status());
            assertThat(again.header("Idempotent-Replayed")).isEqualTo("true");
        });
        assertThat(semel.write("/v1/payments", "pay", ReleaseData.order("another", "pm_card_visa", true))
                        .status())
                .isEqualTo(422);
        assertThat(semel.write("/v1/payments", "new-key", ReleaseData.order("paid", "pm_card_visa", true))
                        .status())
                .isEqualTo(409);
        assertThat(outside.stripe().books().refunds()).hasSize(1);
        assertThat(outside.stripe().books().debits()).isEqualTo(debitsBeforeUpgrade);
    }

    @Test
    void aRepeatedEventIsADuplicate() {
        semel.perform("/admin/verify", "");
        String journal = semel.get("/admin/journal.csv?to=2026-02-28").body();
        List<String> cases = semel.each("/admin/cases?state=open", "id");
        String since = "/admin/events?since=" + Instant.now();

        data.webhookBodies().forEach(semel::deliver);

        patiently()
                .until(() -> semel.each(since, "verdict").size()
                        >= data.webhookBodies().size());
        assertThat(semel.each(since, "verdict")).containsOnly("duplicate");
        semel.perform("/admin/verify", "");
        assertThat(semel.get("/admin/journal.csv?to=2026-02-28").body()).isEqualTo(journal);
        assertThat(semel.each("/admin/cases?state=open", "id")).isEqualTo(cases);
    }

    @Test
    void theUnknownCallIsResolvedWithOneDebit() {
        outside.restoreReplies();

        JsonNode payment = patiently()
                .until(
                        () -> semel.payment(ReleaseData.UNKNOWN_ORDER),
                        now -> now.path("state").asText().equals("SUCCEEDED"));
        assertThat(payment.path("captured").asLong()).isEqualTo(4200);
        assertThat(data.sendUnknownCall().status()).isEqualTo(201);
        assertThat(outside.stripe().books().debits())
                .isEqualTo(debitsBeforeUpgrade)
                .filteredOn(debit ->
                        debit.paymentId().equals(payment.path("provider_id").asText()))
                .extracting(BalanceMovement::amount)
                .containsExactly(4200L);
        assertThat(semel.get("/admin/journal.csv").body().lines())
                .filteredOn(entry -> entry.contains(payment.path("id").asText()))
                .hasSize(1);
    }

    @Test
    void theQueuedEventsAreForwardedOnce() {
        outside.acceptEveryEvent();

        succeeds("forward resume stripe");
        semel.perform("/admin/cases/retry", "{\"kind\": \"undelivered_event\"}");
        succeeds("forward status --wait 2m");

        assertThat(outside.handled())
                .containsExactlyInAnyOrderElementsOf(data.stripeEventIds())
                .containsSubsequence("evt_re_february", "evt_re_january", "evt_refunds");
    }

    @Test
    void oldCasesCanBeResolved() {
        String missing = semel.openCase("missing_in_ledger");
        String conflict = semel.openCase("conflicting_event");
        assertThat(succeeds("cases show " + missing)).contains("ADYEN4");

        succeeds("cases resolve " + missing + " --accept --reason confirmed");
        succeeds("cases resolve " + conflict + " --reason the-first-stands");

        assertThat(semel.each("/admin/cases?state=resolved", "id")).contains(missing, conflict);
        assertThat(semel.payment("ADYEN4").path("captured").asLong()).isEqualTo(1700);
        assertThat(semel.payment("pi_paid").path("captured").asLong()).isEqualTo(5000);
    }

    @Test
    void aNewEventAddsToAnOldPayment() {
        data.refund("re_march", "pi_refunds", "03-05", 500);

        patiently()
                .untilAsserted(() -> assertThat(
                                semel.payment("pi_refunds").path("refunded").asLong())
                        .isEqualTo(3500));
        assertThat(semel.get("/admin/journal.csv?from=2026-03-01&to=2026-03-31")
                        .body()
                        .lines()
                        .skip(1))
                .singleElement()
                .asString()
                .contains("REFUNDS", ",5.00,");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theBooksAreWholeAfterAllOfThat() {
        succeeds("verify");
    }

    private static String succeeds(String command) {
        Printed printed = release.run(command);
        assertThat(printed.status()).as("semel %s: %s", command, printed).isZero();
        return printed.out();
    }
}
