package dev.semel.system.console;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The console's guards, and its agreement between two instances. These need no browser. */
class GuardsTest {
    private static final String READER = "token-of-the-reader-0123456789";
    private static final String LEAVER = "token-of-the-leaver-0123456789";
    private static final List<String> PAGES = List.of(
            "/",
            "/console/payments",
            "/console/payments/x",
            "/console/event",
            "/console/cases",
            "/console/cases/x",
            "/console/replay",
            "/console/replay/x",
            "/console/reconciliation",
            "/console/reconciliation/x",
            "/console/reconciliation/x/sheet.csv",
            "/console/sources");
    private static final List<String> CHANGES = List.of(
            "/console/cases/x",
            "/console/replay",
            "/console/replay/x/confirm",
            "/console/reconciliation",
            "/console/jobs/x/cancel",
            "/console/uploads/" + "a".repeat(32));

    private static Deployment semel;
    private static Deployment twin;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.section("/operators/support").put("token", READER).put("read-only", true);
        twin = semel.twin();
        semel.section("/operators").put("leaver", LEAVER);
        semel.start();
        twin.start();
    }

    @AfterEach
    void forgetFailures() {
        semel.sql(sql -> sql.update("UPDATE sign_in_failures SET expires_at = now()"));
    }

    @AfterAll
    static void stop() {
        twin.close();
        semel.close();
    }

    @Test
    void signedOutEveryPageAndChangeLeadsToTheSignInForm() {
        Visitor stranger = Visitor.arrive(semel);

        assertThat(Stream.concat(
                        PAGES.stream().map(stranger::get), CHANGES.stream().map(path -> stranger.post(path, ""))))
                .allSatisfy(answer -> assertThat(answer.header("location"))
                        .as(answer.toString())
                        .startsWith("/console/sign-in"));
        assertThat(stranger.post("/console/sign-in", "token=" + Deployment.API_KEY)
                        .status())
                .isEqualTo(403);
    }

    @Test
    void webhookPortHasNothingOfTheConsole() {
        Visitor operator = Visitor.signedIn(semel, Deployment.TOKEN);
        Visitor outside = new Visitor(semel.webhookPort(), operator.cookie(), operator.formToken());

        assertThat(Stream.concat(PAGES.stream(), Stream.of("/console/sign-in", "/console/assets/console.css")))
                .allMatch(path -> outside.get(path).status() == 404);
        assertThat(CHANGES).allMatch(path -> outside.post(path, "").status() == 404);
    }

    @Test
    void cookieIsFreshAndGuardedAndThePolicyIsStrict() {
        Visitor stranger = Visitor.arrive(semel);
        String cookie = stranger.post(
                        "/console/sign-in",
                        "token=" + Deployment.TOKEN,
                        Map.of(
                                "Origin",
                                "https://semel.example",
                                "X-Forwarded-Host",
                                "semel.example",
                                "X-Forwarded-Proto",
                                "https"))
                .header("set-cookie");

        assertThat(cookie)
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Lax", "Secure")
                .doesNotContain(stranger.cookie(), Deployment.TOKEN);
        assertThat(stranger.get("/").status()).as("the cookie from before").isEqualTo(303);
        Visitor operator = Visitor.signedIn(semel, Deployment.TOKEN);
        assertThat(PAGES.stream().map(operator::get)).allSatisfy(page -> {
            assertThat(page.status()).as(page.body()).isIn(200, 404);
            assertThat(page.header("content-security-policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(page.header("cache-control")).isEqualTo("no-store");
        });
        assertThat(operator.get("/admin/status").status())
                .as("a cookie on the API")
                .isEqualTo(401);
    }

    @Test
    void changeNeedsThisSessionsFormTokenAndThisSite() {
        Visitor operator = Visitor.signedIn(semel, Deployment.TOKEN);
        String another = Visitor.signedIn(semel, Deployment.TOKEN).formToken();

        for (String path : Stream.concat(CHANGES.stream(), Stream.of("/console/sign-in", "/console/sign-out"))
                .toList()) {
            String fields = "token=" + Deployment.TOKEN;
            assertThat(List.of(
                            operator.withFormToken("").post(path, fields),
                            operator.withFormToken(another).post(path, fields),
                            operator.post(path, fields, Map.of("Sec-Fetch-Site", "same-site"))))
                    .as(path)
                    .allMatch(answer -> answer.status() == 403);
        }
        assertThat(CHANGES).allMatch(path -> operator.post(path, "").status() != 403);
    }

    @Test
    void readOnlyOperatorLooksAndChangesNothingHereOrThroughTheApi() {
        Visitor reader = Visitor.signedIn(semel, READER);

        assertThat(reader.get("/console/replay").body()).contains("read-only").doesNotContain("Received since");
        assertThat(CHANGES)
                .allSatisfy(path -> assertThat(reader.post(path, "").body()).contains("support is read-only"));
        assertThat(semel.get("/admin/payments", READER).status()).isEqualTo(200);
        assertThat(List.of(
                        "/replay",
                        "/cases/resolve",
                        "/sources/stripe/send",
                        "/positions/reset",
                        "/reconciliations",
                        "/imports"))
                .allMatch(path ->
                        Http.post(semel.apiPort(), "/admin" + path, Map.of("Authorization", "Bearer " + READER), "{}")
                                        .status()
                                == 403);
        assertThat(reader.post("/console/sign-out", "").status()).isEqualTo(303);
    }

    @Test
    void sessionHoldsOnEveryInstanceThatHasItsTokenUntilItEnds() {
        Visitor operator = Visitor.signedIn(semel, Deployment.TOKEN);
        Visitor leaver = Visitor.signedIn(semel, LEAVER);

        assertThat(operator.at(twin).get("/console/cases").status()).isEqualTo(200);
        assertThat(leaver.at(twin).get("/console/cases").status()).isEqualTo(303);
        operator.at(twin).post("/console/sign-out", "");
        assertThat(operator.get("/console/cases").status()).isEqualTo(303);
        assertThat(leaver.get("/console/cases").status()).isEqualTo(200);
        semel.sql(sql -> sql.update("UPDATE console_sessions SET expires_at = expires_at - interval '12 hours'"));
        assertThat(leaver.get("/console/cases").status()).isEqualTo(303);
    }

    @Test
    void tenWrongTokensOnAnyInstancesSlowTheNextWrongOnesButNotTheRightOne() {
        Visitor stranger = Visitor.arrive(semel);

        List<Integer> statuses = Machine.inParallel(
                4,
                IntStream.range(0, 14).boxed().toList(),
                n -> stranger.at(n % 2 == 0 ? semel : twin)
                        .post("/console/sign-in", "token=wrong")
                        .status());

        assertThat(statuses)
                .containsOnly(403, 429)
                .filteredOn(status -> status == 403)
                .hasSize(10);
        assertThat(stranger.post("/console/sign-in", "token=" + Deployment.TOKEN)
                        .status())
                .isEqualTo(303);
    }

    @Test
    void badInputGetsAPageThatNamesTheCause() {
        Visitor operator = Visitor.signedIn(semel, Deployment.TOKEN);

        assertThat(List.of(
                        "/console/payments?q=%00",
                        "/console/cases?q=%00",
                        "/console/payments?cursor=x",
                        "/console/cases?kind=x",
                        "/console/cases?source=x",
                        "/?span=x"))
                .allSatisfy(path -> {
                    Http.Answer answer = operator.get(path);
                    assertThat(answer.status()).as(path).isEqualTo(400);
                    assertThat(answer.body())
                            .containsPattern(
                                    "role=\"alert\">(A field holds a NUL|cursor must|kind must|source must|span must)");
                });
        assertThat(operator.post("/console/replay", "since=%00").status()).isEqualTo(400);
        assertThat(operator.post("/console/replay", "since=%zz").status()).isEqualTo(400);
        assertThat(operator.post("/console/reconciliation", "source=stripe").body())
                .contains("No file arrived");
    }

    @Test
    void eachInstancesChartsCountWhatBothReceivedOnce() {
        for (int n = 0; n < 5; n++) {
            String event = StripeEvents.paid("evt_" + n, "pi_" + n, 100).toString();
            List.of(semel, twin, twin)
                    .forEach(instance -> assertThat(instance.deliver("stripe", Gateway.STRIPE, event)
                                    .status())
                            .isEqualTo(200));
        }
        List.of(semel, twin).forEach(instance -> Http.post(instance.webhookPort(), "/webhooks/stripe", Map.of(), "{}"));
        Visitor operator = Visitor.signedIn(semel, Deployment.TOKEN);

        for (Deployment instance : List.of(semel, twin)) {
            for (String span : List.of("quarter", "day")) {
                soon().untilAsserted(() -> assertThat(
                                operator.at(instance).get("/?span=" + span).body())
                        .contains(
                                "Deliveries</h3><strong>15<",
                                "Duplicates</h3><strong>10<",
                                "Refusals</h3><strong>2<",
                                "mean; slowest",
                                "€5.00"));
            }
        }
    }
}
