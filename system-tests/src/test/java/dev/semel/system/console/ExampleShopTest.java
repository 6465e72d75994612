package dev.semel.system.console;

import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.SelectOption;
import dev.semel.common.Json;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import dev.semel.testing.OwnHandler;
import dev.semel.topics.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example shop, started by its own script. */
class ExampleShopTest {

    private static final String RUN = "exec " + Machine.ROOT.resolve("example-shop/run");

    private final int port = Machine.freePort();
    private final Map<String, String> settings = new HashMap<>(Map.of("SHOP_PORT", "" + port));

    private Program open(Path folder) {
        Program shop = Program.shell(folder, settings, RUN);
        soon().until(() -> !shop.isAlive() || shop.output().contains("The shop is open"));
        assertThat(shop.isAlive()).as(shop.output()).isTrue();
        return shop;
    }

    @Test
    void hurriedShopperPaysOnceInTheBrowser(@TempDir Path folder) {
        Path program = Chromium.findOrSkip();
        Stream.of("WEBHOOKS", "API", "KAFKA", "DATABASE")
                .forEach(name -> settings.put("SHOP_" + name + "_PORT", "" + Machine.freePort()));
        Program shop = open(folder);
        try (Chromium chromium = Chromium.start(program)) {
            BrowserContext browser = chromium.browser().newContext();
            browser.setDefaultTimeout(60_000);
            shopAt(browser, "Stripe");
            shopAt(browser, "Adyen");

            String token = shop.output().replaceFirst("(?s).*with the token (\\w+).*", "$1");
            // Stripe took 50.00 once. Adyen took 25.00 on the old tab too, and gave that back unasked.
            soon().untilAsserted(() -> assertThat(Http.get(
                                    Integer.parseInt(settings.get("SHOP_API_PORT")),
                                    "/admin/balances",
                                    Map.of("Authorization", "Bearer " + token))
                            .json()
                            .path("data"))
                    .extracting(row ->
                            row.path("source").asText() + " " + row.path("captured") + " " + row.path("refunded"))
                    .containsExactlyInAnyOrder("shop-stripe 5000 5000", "shop-adyen 7500 7500"));
        } finally {
            System.out.println(shop.stop());
        }
    }

    private void shopAt(BrowserContext browser, String provider) {
        Page page = browser.newPage();
        page.navigate("http://127.0.0.1:" + port);
        page.getByLabel("Provider").selectOption(new SelectOption().setLabel(provider));
        clickTwice(page, "Check out");
        page.getByText("Pay EUR 25.00").waitFor();
        Page oldTab = browser.newPage();
        oldTab.navigate(page.url());

        page.getByLabel("Teapots").fill("2");
        clickTwice(page, "Change");
        page.getByText("Pay EUR 50.00").waitFor();
        pay(oldTab, "pm_card_visa");
        pay(page, "pm_card_chargeDeclined");
        page.getByText("Your card was declined").waitFor();
        page.reload();
        pay(page, "pm_card_authenticationRequired");
        clickTwice(page, "Approve");
        page.getByText("Paid: EUR 50.00").waitFor();
        page.reload();

        assertThat(page.content()).contains("Parcels shipped: 1");
        clickTwice(page, "Refund");
        page.getByText("Refunded: EUR 50.00").waitFor();
        assertThat(page.content()).contains("Parcels shipped: 1");
        oldTab.close();
        page.close();
    }

    private static void pay(Page page, String card) {
        page.getByLabel("Card").selectOption(card);
        clickTwice(page, "Pay");
    }

    /** A browser may merge two quick clicks into one request, so the first one's request is sent by itself. */
    private static void clickTwice(Page page, String name) {
        Locator button = page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
        URI action = URI.create((String) button.evaluate("button => button.form.action"));
        String form = (String) button.evaluate("button => new URLSearchParams(new FormData(button.form)).toString()");
        assertThat(Http.post(action.getPort(), action.getPath(), Map.of(), form).status())
                .isEqualTo(303);
        button.dblclick();
    }

    @Test
    void eachPaidOrderShipsOnceThroughKillsAndNoSecretLeaks(@TempDir Path folder) {
        try (Shop merchant = Shop.of(Deployment.onSharedServers(), Sandbox.builder())) {
            Deployment semel = merchant.semel();
            connect(merchant, folder);
            semel.start();
            Program shop = open(folder);
            try {
                Map<String, JsonNode> checkouts = new TreeMap<>();
                IntStream.range(0, 12)
                        .forEach(i ->
                                checkouts.put("order-" + i, checkOut("order-" + i, i % 2 == 0 ? "stripe" : "adyen")));
                List<String> orders = List.copyOf(checkouts.keySet());
                Consumer<String> pay = order -> merchant.payInBrowser(checkouts.get(order), "pm_card_visa");

                for (String unpaid : orders.subList(10, 12)) {
                    assertThat(Http.get(port, "/orders/" + unpaid + "/return", Map.of())
                                    .header("Location"))
                            .as("a return without a payment leads back to the checkout")
                            .isEqualTo("/orders/" + unpaid);
                }
                orders.subList(0, 4).forEach(pay);
                soon().pollInterval(Duration.ofMillis(5))
                        .until(() -> !shipments(folder).isEmpty());
                shop.kill();
                orders.subList(4, 7).forEach(pay);
                semel.program().kill();
                orders.subList(7, 9).forEach(pay);
                shop = open(folder);
                semel.start();
                assertThat(checkOut(orders.get(9), null))
                        .as("a reload after the kills")
                        .isEqualTo(checkouts.get(orders.get(9)));
                pay.accept(orders.get(9));

                soon().until(() -> shipments(folder).size() >= 10);
                merchant.awaitWebhooks();
                assertThat(semel.run("replay", "--from", "changes", "--to-handler", "--handler", "shop:shipping")
                                .status())
                        .isZero();
                assertThat(semel.run("forward", "status", "--wait", "2m").status())
                        .isZero();

                assertThat(shipments(folder)).containsExactlyInAnyOrderElementsOf(orders.subList(0, 10));
                assertThat(merchant.sandbox().books().debits()).hasSize(10);
                assertThat(Http.post(port, "/changes", Map.of(), "{}").status()).isEqualTo(401);
                assertKeptSecret(semel, checkouts.values());
                semel.assertWhole();
            } finally {
                shop.kill();
            }
        }
    }

    @Test
    void takenPortNamesItsSetting(@TempDir Path folder) throws IOException {
        Stream.of("SEMEL_URL", "SANDBOX_URL", "API_KEY", "WEBHOOK_SECRET")
                .forEach(name -> settings.put("SHOP_" + name, "unused"));
        settings.put("SHOP_DATA", folder.toString());
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            Program shop = Program.shell(folder, settings, RUN);

            soon().until(() -> !shop.isAlive());
            assertThat(shop.output())
                    .contains("port " + taken.getLocalPort(), "Set SHOP_PORT")
                    .doesNotContain("Exception");
        }
    }

    private void connect(Shop merchant, Path folder) {
        Deployment semel = merchant.semel();
        ObjectNode sources = semel.section("/sources");
        Map.of(Gateway.STRIPE, "shop-stripe", Gateway.ADYEN_AUTOMATIC, "shop-adyen")
                .forEach((gateway, name) -> {
                    sources.set(name, sources.remove(Installation.sourceOf(gateway)));
                    merchant.sandbox()
                            .webhooks()
                            .sendTo(
                                    gateway,
                                    URI.create("http://127.0.0.1:" + semel.webhookPort() + "/webhooks/" + name),
                                    Installation.SECRET);
                });
        semel.section("/merchants/shop/webhooks/shipping")
                .put("url", "http://127.0.0.1:" + port + "/changes")
                .put("secret", OwnHandler.STANDARD_SECRET)
                .put("first-wait", "100ms")
                .put("longest-wait", "1s");
        settings.putAll(Map.of(
                "SHOP_SEMEL_URL",
                "http://127.0.0.1:" + semel.apiPort(),
                "SHOP_SANDBOX_URL",
                merchant.sandbox().url().toString(),
                "SHOP_API_KEY",
                Installation.API_KEY,
                "SHOP_WEBHOOK_SECRET",
                OwnHandler.STANDARD_SECRET,
                "SHOP_DATA",
                folder.toString()));
    }

    /** What the order's page gives the provider's component. With a provider, the order is placed first. */
    private JsonNode checkOut(String order, String provider) {
        if (provider != null) {
            Http.post(port, "/orders/" + order, Map.of(), "teapots=1&source=shop-" + provider);
        }
        String page = soon().until(
                        () -> Http.get(port, "/orders/" + order, Map.of()).body(), html -> html.contains("mount("));
        return Json.object()
                .set(
                        "next_action",
                        Json.read(page.replaceFirst("(?s).*\"payment\"\\), (\\{.*}), .*", "$1"), JsonNode.class));
    }

    private static List<String> shipments(Path folder) {
        return Json.read(Machine.io(() -> Files.readString(folder.resolve("orders.json"))), JsonNode.class)
                .path("shipments")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static void assertKeptSecret(Deployment semel, Collection<JsonNode> checkouts) {
        StringBuilder seen =
                new StringBuilder(semel.log()).append(semel.program().output());
        Stream.<Function<Topics, String>>of(
                        Topics::raw, Topics::clean, Topics::repeats, Topics::changes, Topics::forwardLog)
                .flatMap(topic -> semel.records(topic).stream())
                .forEach(record -> seen.append(record.value() == null ? "" : new String(record.value(), UTF_8)));
        Visitor operator = Visitor.signedIn(semel, Installation.TOKEN);
        for (JsonNode payment : semel.all("/admin/payments")) {
            String id = payment.path("id").asText();
            seen.append(semel.get("/admin/payments/" + id + "/history"))
                    .append(semel.get("/v1/payments/" + id + "/history"));
            Http.Answer page = operator.get("/console/payments/" + id);
            assertThat(page.status()).isEqualTo(200);
            seen.append(page.body());
        }
        assertThat(seen).contains("client_secret");
        checkouts.forEach(checkout -> {
            JsonNode action = checkout.path("next_action");
            assertThat(seen.indexOf(action.path(action.has("sessionData") ? "sessionData" : "client_secret")
                            .textValue()))
                    .isNegative();
        });
    }
}
