package dev.semel.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.semel.embedded.EmbeddedKafka;
import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Servers;
import dev.semel.testing.Gate;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Open pages while the database, Kafka, a stage and Semel itself stop answering. */
class ConsoleOutageTest {
    @AutoClose
    private EmbeddedKafka kafka;

    @Test
    void pagesSayWhatIsAwayMarkThemselvesAsOldAndRecover(@TempDir Path folder) throws IOException {
        Path program = Chromium.findOrSkip();
        Servers servers = Servers.shared();
        int kafkaPort = Machine.freePort();
        kafka = EmbeddedKafka.start(folder, kafkaPort);
        try (Gate gate = new Gate(servers.host(), servers.databasePort());
                Deployment semel = Deployment.onSharedServers();
                Chromium chromium = Chromium.start(program)) {
            semel.section("/database")
                    .put("url", semel.database().url().replaceFirst("//[^/]+", "//127.0.0.1:" + gate.port()));
            semel.section("/kafka").put("bootstrap.servers", kafka.bootstrapServers());
            semel.start();
            semel.book(StripeEvents.paid("evt_unreadable", "pi_unreadable", -1));
            PlaywrightAssertions.setDefaultAssertionTimeout(90_000);
            String site = "http://127.0.0.1:" + semel.apiPort();
            BrowserContext browser = chromium.browser().newContext();
            Page overview = browser.newPage();
            overview.navigate(site);
            overview.getByLabel("Operator token").fill(Deployment.TOKEN);
            overview.keyboard().press("Enter");
            assertThat(overview.getByText("Every stage is running")).isVisible();
            Page cases = browser.newPage();
            cases.navigate(site + "/console/cases");

            overview.locator("#open-cases a").focus();
            semel.book(StripeEvents.paid("evt_another", "pi_another", -1));
            assertThat(overview.locator("#open-cases li span")).hasText("2");
            assertThat(overview.locator("#open-cases a")).isFocused();

            gate.freeze();
            for (Page page : List.of(overview, cases)) {
                assertThat(page.locator("#trouble")).containsText("PostgreSQL is not available. This page is as of");
                page.mouse().wheel(0, 2_000);
                assertThat(page.locator("#trouble")).isInViewport();
            }
            assertThat(overview.locator(".tag.good:visible")).hasCount(0);
            Page fresh = browser.newPage();
            fresh.navigate(site + "/console/payments");
            assertThat(fresh.locator("h1")).hasText("Not available now");

            gate.open();
            assertThat(fresh.locator("h1")).hasText("Payments");
            assertThat(cases.locator("main")).containsText("2 open cases");
            assertThat(overview.getByText("Every stage is running")).isVisible();

            ObjectNode paid = StripeEvents.paid("evt_paid", "pi_paid", 700);
            StripeEvents.object(paid).putObject("metadata").put("order_id", "order-1");
            semel.book(paid);
            fresh.navigate(site + "/console/payments?q=order-1");
            assertThat(fresh.locator("main")).containsText("charged once");
            Page search = browser.newPage();
            semel.sql(sql -> {
                sql.update("SET LOCAL idle_in_transaction_session_timeout = 0; LOCK TABLE journal IN EXCLUSIVE MODE");
                semel.deliver(
                        "stripe",
                        Gateway.STRIPE,
                        StripeEvents.paid("evt_waits", "pi_waits", 700).toString());
                assertThat(cases.locator("#trouble")).containsText("ledger stage");
                assertThat(overview.getByText("Every stage is running")).isHidden();
                search.navigate(site + "/console/payments?q=pi_waits");
                assertThat(search.locator("main")).containsText("Nothing has this ID");
                assertThat(search.locator("#trouble")).isVisible();
                fresh.reload();
                assertThat(fresh.locator("main")).not().containsText("charged once");
                return true;
            });
            assertThat(fresh.locator("main")).containsText("charged once");
            assertThat(search.locator("main")).containsText("Payment of €7.00");

            kafka.close();
            assertThat(cases.locator("#trouble"))
                    .containsText("Kafka is not available. The books may lack recent events.");
            assertThat(overview.getByText("Every stage is running")).isHidden();
            kafka = EmbeddedKafka.start(folder, kafkaPort);
            assertThat(cases.locator("#trouble")).isHidden();

            semel.sql(sql -> sql.update("UPDATE positions SET topic_id = 'gone' WHERE partition = 0"));
            assertThat(cases.locator("#trouble")).containsText("The ledger stage");
            assertThat(overview.locator("#pipeline")).containsText("the Recovery page");
            fresh.navigate(site + "/console/recovery");
            fresh.getByText("Check the positions").press("Enter");
            fresh.getByText("Go on from the oldest records").press("Enter");
            assertThat(fresh.locator("main")).containsText("2 positions moved");
            assertThat(cases.locator("#trouble")).isHidden();

            semel.program().signal("STOP");
            assertThat(overview.locator("#trouble")).containsText("Semel is not answering");
            assertThat(overview.locator(".tag.good:visible")).hasCount(0);
            semel.program().signal("CONT");
            assertThat(overview.locator("#trouble")).isHidden();
        }
    }
}
