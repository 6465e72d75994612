package dev.semel.system.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Servers;
import dev.semel.testing.Gate;
import dev.semel.testing.StripeEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Open pages while the database, and then Semel itself, stop answering. */
class ConsoleOutageTest {
    @Test
    void pagesSayWhatIsAwayMarkThemselvesAsOldAndRecover() throws IOException {
        Path program = Chromium.findOrSkip();
        Servers servers = Servers.shared();
        try (Gate gate = new Gate(servers.host(), servers.databasePort());
                Deployment semel = Deployment.onSharedServers();
                Chromium chromium = Chromium.start(program)) {
            semel.section("/database")
                    .put("url", semel.database().url().replaceFirst("//[^/]+", "//127.0.0.1:" + gate.port()));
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

            semel.program().signal("STOP");
            assertThat(overview.locator("#trouble")).containsText("Semel is not answering");
            assertThat(overview.locator(".tag.good:visible")).hasCount(0);
            semel.program().signal("CONT");
            assertThat(overview.locator("#trouble")).isHidden();
        }
    }
}
