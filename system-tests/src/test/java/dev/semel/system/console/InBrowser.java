package dev.semel.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Shop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** One installation for a class of tests, and a signed-in tab for each. Every text that a sender controls carries markup, which must stay text. */
abstract class InBrowser {
    static final String MARKUP = "\"'></textarea></pre><img/src=x/onerror=alert(1)/class=planted><planted>";
    private static final int PATIENCE_MILLIS = 90_000;

    static Shop shop;
    static Deployment semel;
    private static Chromium chromium;
    static String emptyOverview;

    private final List<String> complaints = new ArrayList<>();
    Page page;

    /** Not before all: Maven counts a class that is skipped there as having no tests. */
    @BeforeEach
    void signIn() {
        Path program = Chromium.findOrSkip();
        boolean isFirst = shop == null;
        if (isFirst) {
            shop = Shop.of(Deployment.onSharedServers(), Sandbox.builder());
            semel = shop.semel();
            configure();
            semel.start();
            chromium = Chromium.start(program);
            PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        }
        page = chromium.browser().newPage();
        page.setDefaultTimeout(PATIENCE_MILLIS);
        page.onDialog(dialog -> {
            complaints.add("A planted script ran");
            dialog.dismiss();
        });
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                complaints.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(url("/"))) {
                complaints.add("It asked for " + request.url());
            }
        });
        page.navigate(url("/"));
        page.getByLabel("Operator token").fill(Deployment.TOKEN);
        page.keyboard().press("Enter");
        sees("Overview");
        if (isFirst) {
            emptyOverview = page.innerText("main");
        }
    }

    @AfterEach
    void nothingRanOrLeft() {
        if (page != null) {
            page.close();
        }
        assertThat(complaints).isEmpty();
    }

    @AfterAll
    static void stop() {
        if (chromium != null) {
            chromium.close();
            chromium = null;
        }
        if (shop != null) {
            shop.close();
            shop = null;
        }
    }

    /** Before the installation starts. */
    void configure() {}

    static String planted(String name) {
        return name + MARKUP;
    }

    static String url(String path) {
        return "http://127.0.0.1:" + semel.apiPort() + path;
    }

    void sees(String... texts) {
        for (String text : texts) {
            PlaywrightAssertions.assertThat(page.locator("main"))
                    .containsText(text, new LocatorAssertions.ContainsTextOptions().setUseInnerText(true));
        }
        page.waitForLoadState();
        assertThat(page.locator("planted, .planted, main img[src^=x]").count())
                .as("elements made from a sender's text")
                .isZero();
    }

    void assertFitsItsWindow() {
        page.waitForLoadState();
        assertThat(page.evaluate("document.documentElement.scrollWidth - innerWidth"))
                .as(page.url())
                .isEqualTo(0);
    }

    void search(String id) {
        page.waitForLoadState();
        page.keyboard().press("/");
        page.keyboard().insertText(id);
        page.waitForResponse(
                response -> response.request().isNavigationRequest(),
                () -> page.keyboard().press("Enter"));
    }

    void upload(String source, String name, String content) {
        open("Reconciliation");
        page.getByLabel("Source").selectOption(source);
        page.getByLabel("Reports in CSV").setInputFiles(new FilePayload(name, "text/csv", content.getBytes(UTF_8)));
        press("Upload and reconcile");
    }

    void open(String name) {
        page.getByLabel("Pages").getByText(name).click();
        page.waitForURL(url(name.equals("Overview") ? "/" : "/console/" + name.toLowerCase(Locale.ROOT)));
        PlaywrightAssertions.assertThat(page.locator("h1")).hasText(name);
    }

    void press(String button) {
        page.getByRole(
                        AriaRole.BUTTON,
                        new Page.GetByRoleOptions().setName(button).setExact(true))
                .click();
    }

    Locator link(String text) {
        return page.locator("main a")
                .filter(new Locator.FilterOptions().setHasText(text))
                .first();
    }
}
