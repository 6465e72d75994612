package dev.semel.system.console;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.options.FilePayload;
import dev.semel.common.Json;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Shop;
import dev.semel.testing.AdyenRows;
import dev.semel.testing.OwnHandler;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The pages that stand in for a command: each does what the command does, and names none. */
class ControlsBrowserTest extends InBrowser {
    @AutoClose
    private static OwnHandler handler;

    @Override
    void configure() {
        handler = OwnHandler.forStripe();
        semel.section("/sources/rival-stripe/forward").put("url", handler.url()).put("secret", OwnHandler.SECRET);
        semel.section("/payments").put("resolve-for", "1s");
    }

    @AfterEach
    void namesNoCommand() {
        assertThat(page.innerText("main")).doesNotContainPattern("semel [a-z]| --[a-z]");
    }

    @Test
    void pausedHandlersQueueIsDroppedOnlyOnceConfirmed() {
        open("Forwarding");
        press("Pause");
        sees("Paused");
        semel.deliver(
                "rival-stripe",
                Gateway.STRIPE,
                paid("evt_dropped", "pi_dropped", 100).toString());
        sees("Queued\n1");

        press("Drop it");
        sees("Nothing was dropped");
        page.goBack();
        page.getByLabel("does not need what is queued").press("Space");
        press("Drop it");
        sees("Queued\n0");
        press("Resume");
        semel.deliver(
                "rival-stripe", Gateway.STRIPE, paid("evt_sent", "pi_sent", 100).toString());

        soon().untilAsserted(() -> assertThat(handler.accepted()).containsExactly("evt_sent"));
    }

    @Test
    void missedPaymentIsBackfilledRefreshedAndFetchedAsALine() {
        shop.sandbox().webhooks().setEnabled(false);
        String payment = shop.payAtStripe("");
        shop.sandbox().webhooks().setEnabled(true);

        open("Sources");
        sees("Backfill stripe");
        assertThat(page.innerText("main")).doesNotContain("Backfill adyen");
        page.locator("#source-stripe + form").getByLabel("Since").fill("1h");
        press("Backfill stripe");
        sees("Missing, and now fetched");
        semel.drain();
        search(payment);
        sees("€9.00 was taken");
        press("Ask the provider now");
        sees("Payment of €9.00");
        assertThat(semel.all("/admin/audit?action=refresh")).hasSize(1);

        open("Reconciliation");
        page.getByLabel("Or ask the provider of").selectOption("stripe");
        page.getByLabel("Since").fill("last week");
        page.keyboard().press("Enter");
        sees("“Since” must be");
        page.getByLabel("Since").fill("1h");
        page.keyboard().press("Enter");
        sees("stripe: fetched from the provider", "€9.00");
    }

    @Test
    void damagedJournalIsFoundAndMended() {
        semel.book(paid("evt_misdated", "pi_misdated", 4_200));
        semel.sql(sql -> sql.update("""
                ALTER TABLE journal DISABLE TRIGGER append_only;
                UPDATE journal SET occurred_at = occurred_at + interval '2 hours' WHERE event_id = 'evt_misdated';
                ALTER TABLE journal ENABLE TRIGGER append_only"""));

        open("Jobs");
        press("Verify the books");
        sees("1 problem", "Entry misdated", "The Jobs page's mending would book");
        open("Jobs");
        press("Preview mending the journal");
        sees("Payments that are mended: 1");
        press("Confirm");
        sees("Mend", "Done");
        open("Jobs");
        press("Verify the books");
        sees("The books were whole");
    }

    @Test
    void outcomeCanStillBeGivenAfterItsCaseWasResolvedWithoutOne() {
        ObjectNode order = Shop.order(Gateway.STRIPE, "pm_sandbox_error_without_effect");
        assertThat(shop.pay(Shop.fresh(), order).status()).isEqualTo(202);
        String id = soon().until(() -> semel.all("/admin/cases?kind=unresolved_payment"), found -> !found.isEmpty())
                .get(0)
                .path("id")
                .asText();
        semel.job("/cases/resolve", Json.object().put("reason", "In a hurry").set("ids", Json.tree(List.of(id))));

        page.navigate(url("/console/cases/" + id));
        sees("The call's outcome is still unknown, and blocks the order");
        page.getByLabel("The call failed").check();
        page.getByLabel("Reason").fill("The provider has no such payment");
        press("Resolve");

        sees("Undo the decision");
        assertThat(shop.paid(order.put("payment_method", "pm_card_visa"))
                        .path("state")
                        .asText())
                .isEqualTo("SUCCEEDED");
    }

    @Test
    void capturedRequestIsExplainedAndNotShownAgain() {
        String body = paid("evt_captured", "pi_private", 100).toPrettyString();
        for (String secret : List.of(Deployment.SECRET, "another")) {
            SignedRequest signed = Signer.sign(Gateway.STRIPE, secret, new Webhook("", body), Instant.now());
            open("Sources");
            page.getByText("Explain a request that stripe refused").press("Enter");
            page.locator("details[open] textarea")
                    .fill("Stripe-Signature: " + signed.headers().get("Stripe-Signature") + "\n\n" + body);
            press("Explain");

            sees(secret.equals("another") ? "stripe would refuse it" : "stripe would accept it");
            assertThat(page.content()).doesNotContain("pi_private");
        }
        assertThat(semel.all("/admin/payments?any_id=pi_private")).isEmpty();
    }

    @Test
    void oldPaymentsAreImportedOnceTheirDatesCanBeReadAndTakenBack() {
        FilePayload file = csv(
                "provider_id;created_at;currency;amount;captured;refunded\npi_old;03/04/2024 10:00;EUR;50,00;50,00;10,00\n");
        page.setViewportSize(360, 700);

        for (String order : List.of("", "day-first")) {
            open("Import");
            page.getByLabel("Source").selectOption("stripe");
            page.getByLabel("Payments in CSV").setInputFiles(file);
            page.getByLabel("Date order").selectOption(order);
            press("Upload and preview");
            sees(order.isEmpty() ? "Give “Date order” day-first or month-first" : "New payments: 1");
        }
        assertThat(semel.all("/admin/payments?any_id=pi_old")).isEmpty();
        press("Confirm");

        sees("Net, in EUR\n€40.00");
        assertFitsItsWindow();
        String imported = page.url();
        search("pi_old");
        sees("€50.00 was taken");

        page.navigate(imported);
        page.getByLabel("If this import was a mistake").fill("The wrong source");
        press("Preview undoing it");
        sees("pi_old had captured 50.00 EUR and refunded 10.00 EUR, and gets no money");
        press("Confirm");
        sees("No longer imported\n1");
        assertThat(semel.all("/admin/payments?any_id=pi_old")).isEmpty();
        page.navigate(imported);
        sees("This import was undone");
        assertThat(page.innerText("main")).doesNotContain("Preview undoing it");
    }

    @Test
    void bankTableWithUnusualColumnsIsReadOnceTheyAreNamed() {
        for (boolean isNamed : List.of(false, true)) {
            open("Bank");
            page.getByLabel("Statements in").setInputFiles(csv("Date,How much,Currency\n2024-05-17,12.30,EUR\n"));
            if (isNamed) {
                page.getByText("Name a table's columns").press("Enter");
                page.getByLabel("Amount column").fill("How much");
            }
            press("Upload and preview");
            sees(isNamed ? "New entries: 1 of 1" : "Name it with “Amount column”");
        }
    }

    @Test
    void amountInSuspenseIsAssignedAndItsReportUndone() {
        upload(
                "adyen-manual",
                "odd.csv",
                AdyenRows.HEADER + "Shop,,,2024-06-15 02:00:00,UTC,Windfall,,,,,EUR,,7.70,,9\n");
        sees("1 discrepancy");
        String run = page.url();
        link("Unrecognised line").click();
        page.getByLabel("The amount belongs in").selectOption("OTHER");
        page.getByLabel("Because").fill(planted("top-up"));
        press("Assign it");
        sees("€7.70 now stands in Other");

        page.navigate(run);
        page.getByLabel("If this import was a mistake").fill("The wrong account");
        page.keyboard().press("Enter");
        sees("Lines that are removed: 1", "€7.70");
        press("Confirm");
        sees("Done");

        assertThat(semel.get("/admin/books/balances?source=adyen-manual").path("data"))
                .allMatch(row -> row.path("balance").asLong() == 0);
    }

    private static FilePayload csv(String content) {
        return new FilePayload("table.csv", "text/csv", content.getBytes(UTF_8));
    }
}
