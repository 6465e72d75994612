package dev.semel.system.console;

import static dev.semel.testing.StripeEvents.charged;
import static dev.semel.testing.StripeEvents.object;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.semel.common.Json;
import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Shop;
import dev.semel.testing.AdyenRows;
import dev.semel.testing.Http;
import dev.semel.testing.StripeEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The console as support, on-call and finance use it. */
class BrowserTest extends InBrowser {
    @Test
    void emptyInstallationSaysHowToSendTheFirstEvent() {
        assertThat(emptyOverview).contains("Send the first event", "semel send stripe");
    }

    @Test
    void supportLearnsThatAnOrderWasChargedTwiceAndFollowsOnePayment() {
        String order = planted("order") + "\u202e";
        ObjectNode first = paid(planted("evt_first"), planted("pi_first"), 123_450);
        object(first)
                .put("receipt_email", "private@example.com")
                .put("customer", planted("cus"))
                .put("invoice", planted("in"))
                .put(planted("field"), 1);
        object(first).putObject("metadata").put("order_id", order).put("note", "private");
        ObjectNode second = paid("evt_second", "pi_second", 123_450);
        object(second).putObject("metadata").put("order_id", order);
        semel.book(
                first,
                first,
                first,
                second,
                refunded(planted("evt_refund"), planted("re"), planted("ch"), planted("pi_first"), 450));

        search(order);
        sees("This order was charged twice.", planted("order") + "\\u202e");
        link(planted("pi_first")).click();
        sees(
                "Payment of €1,234.50",
                "€1,234.50 was taken on 2026-03-10",
                "€4.50 was refunded on",
                "In all, the customer has paid €1,230.00.",
                "Partially refunded",
                "Delivered 3 times, counted once",
                "Capture of €1,234.50 booked",
                "Refund of €4.50 booked",
                planted("evt_first"),
                planted("re"),
                planted("cus"));
        page.locator("summary").first().press("Enter");
        sees("\"amount_received\" : 123450", "\"receipt_email\" : \"•••\"");
        assertThat(page.content()).doesNotContain("private");

        String payment = page.url();
        for (String id :
                List.of(planted("pi_first"), planted("evt_refund"), payment.substring(payment.lastIndexOf('/') + 1))) {
            open("Cases");
            search(id);
            sees("Payment of €1,234.50");
            assertThat(page.url()).isEqualTo(payment);
        }
        search(planted("nothing"));
        sees("Nothing has this ID", planted("nothing"));
        open("Payments");
        sees(planted("pi_first"), "pi_second");
    }

    @Test
    void callWithoutAnOutcomeIsOnTheOverviewAndFoundByItsKey() {
        ObjectNode order =
                Shop.order(Gateway.STRIPE, "pm_sandbox_error_without_effect").put("order_id", planted("unknown"));
        assertThat(shop.pay(planted("key"), order).status()).isEqualTo(202);

        sees(planted("unknown"), "1 call to providers without an outcome");
        search(planted("key"));
        sees(
                "The customer may have been charged. No outcome yet: 1 payment.",
                "It is not known yet whether money was taken.",
                "of €50.00 requested",
                "Attempt: ",
                "Idempotency key: " + planted("key"));
    }

    @Test
    void conflictIsReadSideBySideAndResolvedWithAReason() {
        semel.book(paid(planted("evt_conflict"), planted("pi_conflict"), 1_000));
        semel.book(paid(planted("evt_conflict"), planted("pi_conflict"), 2_000));

        open("Cases");
        page.getByLabel("Kind").selectOption("conflicting_event");
        press("Filter");
        link("Conflicting event").click();
        sees("\"amount\" : 1000", "\"amount\" : 2000", planted("evt_conflict"), "€10.00 captured");
        page.getByLabel("Take the repeat").check();
        page.getByLabel("Reason").fill(planted("reason"));
        press("Preview the decision");
        sees("Nothing has changed yet", "20.00 captured", "€10.00 captured");
        press("Resolve");

        sees("Resolved by oncall", planted("reason"), "€20.00 captured");
        assertThat(page.reload().status()).isEqualTo(200);
        assertThat(audited("resolve case").findValuesAsText("reason")).containsExactly(planted("reason"));
    }

    @Test
    void retryThatCannotHelpSaysWhyAndLeavesTheCaseOpen() {
        semel.book(
                StripeEvents.with(
                        paid(planted("evt_unreadable"), "pi_unreadable", 100), "currency", planted("currency")),
                StripeEvents.event("evt_ignored", planted("type"), planted("kind"), "obj_1"));

        search(planted("evt_unreadable"));
        link("Unreadable event").click();
        press("Retry");
        sees("The event is still unreadable", "What to do");

        search("evt_ignored");
        link(planted("type")).click();
        sees("Ignored", "\"id\" : \"obj_1\"");
    }

    @Test
    void replayIsPreviewedAndThenRunsOnceHoweverOftenItIsConfirmed() {
        semel.book(paid("evt_replayed", planted("pi_replayed"), 7_700));
        // As an older adapter would have left it: stored, and not understood.
        semel.sql(sql -> sql.update("UPDATE events SET facts = NULL WHERE event_id = 'evt_replayed'"));
        semel.book(charged("evt_after", "ch_replayed", planted("pi_replayed"), 7_000));

        open("Replay");
        page.getByLabel("Received since").fill(planted("yesterday"));
        press("Preview");
        sees("since must be a date");
        PlaywrightAssertions.assertThat(page.getByLabel("Received since")).hasValue(planted("yesterday"));
        page.getByLabel("Received since").fill("1h");
        page.getByLabel("One payment").fill(planted("pi_replayed"));
        press("Preview");
        sees("Payments that would change", "€70.00 → €77.00", planted("pi_replayed"));
        assertThat(captured("evt_replayed")).isEqualTo(7_000);

        String preview = page.url();
        press("Confirm the replay");
        sees("Payments changed", "€70.00 → €77.00");
        assertThat(captured("evt_replayed")).isEqualTo(7_700);
        String replay = page.url();
        page.navigate(preview);
        press("Confirm the replay");
        sees("Payments changed");
        assertThat(page.url()).isEqualTo(replay);
        assertThat(audited("replay").findValuesAsText("dry_run")).containsExactlyInAnyOrder("true", "false");
        open("Replay");
        sees("payment " + planted("pi_replayed"));
    }

    @Test
    void reportLargerThanOneRequestIsUploadedReadAndDownloaded() throws IOException {
        ObjectNode event = charged("evt_settled", "ch_settled", "pi_settled", 5_000)
                .put("created", Instant.parse("2025-01-10T12:00:00Z").getEpochSecond());
        semel.book(event);
        String quoted = planted("pi_missing").replace("\"", "\"\"");
        String report = """
                balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,source_id,payment_intent_id,description
                txn_1,2025-01-10 12:00:00,eur,50.00,1.00,49.00,charge,ch_settled,pi_settled,
                txn_2,2025-01-10 12:00:00,eur,9.00,0.00,9.00,charge,ch_missing,"%s",
                txn_3,2025-01-10 12:00:00,eur,1.00,0.00,1.00,"%1$s",,,
                """.formatted(quoted)
                + IntStream.range(0, 600)
                        .mapToObj(n -> "txn_fee%d,2025-01-10 12:00:00,eur,-0.01,0.00,-0.01,fee,,,%s\n"
                                .formatted(n, "x".repeat(2_000)))
                        .collect(Collectors.joining());
        String name = "<img src=x class=planted><planted>.csv";

        upload("stripe", name, "no,report\n1,2\n");
        sees("Refused", name);
        upload("stripe", name, report);
        sees("2 discrepancies", "603", planted("pi_missing"), "3 of " + name);
        assertThat(Files.readAllLines(
                        page.waitForDownload(() -> link("Download the sheet").click())
                                .path()))
                .hasSize(604)
                .anyMatch(line -> line.startsWith("matched,") && line.contains("pi_settled"));
        assertThat(audited("reconcile").findValuesAsText("source"))
                .filteredOn("stripe"::equals)
                .hasSize(2);

        String run = page.url();
        link("Missing in ledger").click();
        sees("€9.00", name);
        page.getByLabel("Accept the report's line").check();
        page.getByLabel("Reason").fill(planted("accepted"));
        press("Resolve");
        link(planted("pi_missing")).click();
        sees("Capture of €9.00 in the report", "Line 3 of " + name, planted("accepted"));
        page.navigate(run);
        sees("1 still open, of 2 that this run found");
        assertThat(link("Missing in ledger").count()).isZero();
    }

    @Test
    void sourcesShowRefusalsAndEveryPageFitsAPhone() {
        semel.book(paid("evt_phone", planted("pi_phone") + "x".repeat(120), 100));
        Http.post(semel.webhookPort(), "/webhooks/stripe", Map.of("Stripe-Signature", MARKUP), MARKUP);

        page.setViewportSize(360, 700);
        open("Sources");
        sees("/webhooks/stripe", "Last used", "Recent refusals", "Something changed the header on its way");
        for (String name : List.of(
                "Overview",
                "Cases",
                "Replay",
                "Reconciliation",
                "Books",
                "Months",
                "Payouts",
                "Bank",
                "Sources",
                "Forwarding",
                "Recovery",
                "Import",
                "Jobs",
                "Approvals",
                "Erasure",
                "Payments")) {
            open(name);
            assertFitsItsWindow();
        }
        search("evt_phone");
        sees("Timeline");
        assertFitsItsWindow();
    }

    @Test
    void signingOutEndsTheSessionAndSigningInLeadsBack() {
        assertThat(page.evaluate("document.cookie")).isEqualTo("");
        press("Sign out");
        sees("Operator token");
        page.navigate(url("/console/cases?state=resolved"));
        page.getByLabel("Operator token").fill("wrong");
        press("Sign in");
        sees("That is not an operator's token");
        page.getByLabel("Operator token").fill(Deployment.TOKEN);
        press("Sign in");
        page.waitForURL(url("/console/cases?state=resolved"));
    }

    @Test
    void supportFiltersAndExportsAndIsNotMisledByPartsOrAFilter() throws IOException {
        for (int amount : List.of(3_101, 3_102)) {
            shop.paid(Shop.order(Gateway.STRIPE, "pm_card_visa")
                    .put("order_id", "=in-parts")
                    .put("amount", amount)
                    .put("split_payment", true));
        }

        search("=in-parts");
        sees("This order was paid in 2 parts.");
        page.getByText("Filter and export").press("Enter");
        page.getByLabel("State").selectOption("FAILED");
        press("Filter");
        sees("No payment with this ID fits the filter");

        page.navigate(url("/console/payments?currency=eur&least=31,02&most=31.99&since=1h&source=stripe"));
        assertThat(Files.readAllLines(
                        page.waitForDownload(() -> press("Export as CSV")).path()))
                .hasSize(2)
                .last()
                .asString()
                .endsWith(",'=in-parts,SUCCEEDED,EUR,31.02,31.02,0.00,0.00");
    }

    @Test
    void onCallDecidesManyCasesAtOnceAfterSeeingTheirMoney() {
        int cases = 60;
        String rows = IntStream.range(0, cases)
                .mapToObj(n -> AdyenRows.settled("MANY" + n, 1_000, AdyenRows.NOON.minus(Duration.ofDays(60))))
                .collect(Collectors.joining());
        upload("adyen-automatic", "many.csv", AdyenRows.HEADER + rows);
        sees("60 discrepancies");

        page.setViewportSize(360, 700);
        page.navigate(url("/console/cases?kind=missing_in_ledger&source=adyen-automatic"));
        sees("60 open cases", "€10.00");
        assertFitsItsWindow();
        page.getByLabel("All 60 that match").press("Space");
        page.getByLabel("Booking").selectOption("accept");
        page.getByLabel("Why").fill(planted("many"));
        page.keyboard().press("Enter");
        sees("A preview changes nothing", "€600.00", planted("many"));
        assertFitsItsWindow();
        assertThat(semel.all("/admin/payments?source=adyen-automatic")).isEmpty();
        String preview = page.url();
        press("Confirm");
        sees("The change was made");
        String made = page.url();
        page.navigate(preview);
        press("Confirm");
        sees("The change was made");

        assertThat(page.url()).isEqualTo(made);
        assertThat(semel.all("/admin/payments?source=adyen-automatic")).hasSize(cases);
        page.navigate(url("/console/books/entries?source=adyen-automatic&sub_account=Shop&currency=EUR&account=SALES"));
        assertThat(page.locator("tbody tr").count()).isEqualTo(50);
        link("Older").click();
        PlaywrightAssertions.assertThat(page.locator("tbody tr")).hasCount(10);
    }

    @Test
    void financeFollowsAMonthFromItsReportToTheBankAndClosesIt() throws IOException {
        // Another test's unreadable event could belong to any month, and would keep this one from tying.
        semel.sql(
                sql -> sql.update(
                        "UPDATE cases SET state = 'CLOSED', closed_at = now(), closed_by = 'semel' WHERE kind = 'UNREADABLE_EVENT'"));
        Instant day = Instant.parse("2023-03-14T12:00:00Z");
        Stream.of(AdyenRows.paid("1829000000000001", 1_000, day))
                .forEach(event -> semel.deliver("adyen-manual", Gateway.ADYEN_MANUAL, event));
        semel.drain();
        upload(
                "adyen-manual",
                "march.csv",
                AdyenRows.HEADER + AdyenRows.settled("1829000000000001", 1_000, day)
                        + "Shop,,,2023-03-15 02:00:00,UTC,MerchantPayout,TX1XT,,,,EUR,9.90,,,7\n");
        sees("No discrepancies");

        page.setViewportSize(360, 700);
        open("Bank");
        page.getByLabel("Statements in")
                .setInputFiles(new FilePayload(
                        "bank.csv",
                        "text/csv",
                        "Date,Text,Amount,Currency\n2023-03-17,TX1XT <planted>,9.40,EUR\n".getBytes(UTF_8)));
        press("Upload and preview");
        sees("A preview changes nothing", "€9.40");
        press("Confirm");
        sees("Bank import", "New entries", "Payout short");
        open("Bank");
        sees("TX1XT <planted>");
        assertFitsItsWindow();
        page.locator("main a.id").first().click();
        sees("Payout of €9.90", "€10.00 gross, €0.10 fees");
        assertFitsItsWindow();
        page.getByRole(AriaRole.RADIO).check();
        page.getByLabel("Book a difference to").selectOption("FEES");
        page.getByLabel("Reason").fill("The bank's charge");
        press("It is this payout's");
        sees("In bank");

        page.navigate(url("/console/books?as_of=2023-03-15&zone=Asia/Tokyo&source=adyen-manual"));
        sees("Balances through 2023-03-15 23:59:59 Asia/Tokyo", "In transit");
        link("€9.90").click();
        sees("Payout", "Provider clearing", "€9.90");
        page.navigate(url("/console/months?month=2023-03"));
        sees("The month is open, and ties.", "Sales", "Arrived at the bank in the month", "€9.40");
        assertFitsItsWindow();
        press("Close it and all before it");
        sees("Closed by oncall", "It tied then");
        page.getByLabel("Format").selectOption("hledger");
        assertThat(Files.readString(page.waitForDownload(() -> press("Export")).path()))
                .contains("9.40");
        page.getByLabel("Why it must be reopened").fill("The wrong statement");
        press("Reopen it");
        sees("The month is open");
        open("Bank");
        press("Undo…");
        sees("A preview changes nothing", "−€9.40");
    }

    private static long captured(String id) {
        return semel.get("/admin/payments?any_id=" + id).at("/data/0/captured").asLong();
    }

    private static JsonNode audited(String action) {
        List<JsonNode> entries = semel.all("/admin/audit").stream()
                .filter(entry -> entry.path("action").asText().equals(action))
                .toList();
        assertThat(entries).allMatch(entry -> entry.path("operator").asText().equals("oncall"));
        return Json.tree(entries.stream()
                .filter(entry -> !entry.at("/details/decision").asText().equals("accept"))
                .toList());
    }
}
