package dev.semel.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import dev.semel.common.Json;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.Http;
import dev.semel.testing.StripeEvents;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single sign-on against an OpenID server on loopback, which checks PKCE and signs its tokens. */
class SignOnTest {
    private static final Map<String, Object> FINANCE =
            Map.of("email", "finance@example.com", "groups", List.of("other", "books"));

    private static MockOAuth2Server provider;
    private static Deployment semel;

    @BeforeAll
    static void start() {
        provider = new MockOAuth2Server(
                OAuth2Config.Companion.fromJson("{\"interactiveLogin\": true, \"httpServer\": \"NettyWrapper\"}"));
        provider.start(InetAddress.getLoopbackAddress(), 0);
        semel = Deployment.onSharedServers();
        semel.section("/approvals").put("required", true);
        semel.section("/sign-on")
                .put("issuer", "http://localhost:" + provider.baseUrl().port() + "/company")
                .put("client-id", "semel")
                .put("client-secret", "the-clients-secret")
                .put("console-url", "http://127.0.0.1:" + semel.apiPort());
        semel.section("/sign-on/groups").put("books", "finance").put("temporary", "viewer");
        semel.section("/sign-on/groups/shop-desk").put("role", "support").put("merchants", "shop");
        semel.start();
    }

    @AfterAll
    static void stop() {
        semel.close();
        provider.shutdown();
    }

    @Test
    void linkLeadsThroughSignOnToARequestWhichIsApprovedInTheBrowser() {
        String request = ask("EUR");
        try (Chromium chromium = Chromium.start(Chromium.findOrSkip())) {
            Page page = chromium.browser().newPage();
            // The provider's own page links a font and a style sheet on the internet.
            page.route(url -> !url.matches("http://(localhost|127.0.0.1):.*"), Route::abort);
            page.navigate("http://127.0.0.1:" + semel.apiPort() + request);
            page.getByText("Sign in with single sign-on").click();
            page.fill("[name=username]", "subject-1");
            page.fill("[name=claims]", Json.text(FINANCE));
            page.click("[type=submit]");

            page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName("Approve"))
                    .waitFor();
            assertThat(page.innerText("body"))
                    .contains("finance@example.com", "Provider clearing", "€12.00")
                    .doesNotContain("Erasure");
            page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName("Approve"))
                    .click();
            page.getByText("The result").waitFor();
        }

        assertThat(semel.get("/admin/audit?action=approve").findValuesAsText("operator"))
                .contains("finance@example.com");
    }

    @Test
    void rolesOfSeveralGroupsAddUpButEachKeepsItsOwnLimit() {
        Visitor both = session(
                signOn("subject-2", Map.of("email", "desk@example.com", "groups", List.of("temporary", "shop-desk"))));

        assertThat(both.get("/console/sources").status()).isEqualTo(200);
        assertThat(both.post("/console/erasure", "customer=cus_1&reason=a&merchant=shop")
                        .status())
                .isEqualTo(200);
        assertThat(both.post("/console/erasure", "customer=cus_1&reason=a&merchant=rival")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void personWhoChangesTheirAddressIsStillTheOneWhoAsked() {
        semel.book(StripeEvents.paid("evt_unreadable", "pi_unreadable", -1));
        String found = semel.get("/admin/cases").at("/data/0/id").asText();
        String request = session(signOn("subject-3", Map.of("email", "one@example.com", "groups", "books")))
                .post("/console/cases/" + found, "step=resolve&reason=x")
                .header("location");

        assertThat(session(signOn("subject-3", Map.of("email", "two@example.com", "groups", "books")))
                        .post(request, "step=approve")
                        .body())
                .contains("Nobody approves their own");
        assertThat(session(signOn("subject-4", Map.of("email", "OnCall", "groups", "books")))
                        .post(ask("USD"), "step=approve")
                        .body())
                .as("a person whose token has their name")
                .contains("Nobody approves their own");
    }

    @Test
    void blockingAPersonEndsTheirSessionAtOnce() {
        Map<String, Object> claims = Map.of("email", "Leaver@example.com", "groups", "temporary");
        Visitor leaver = session(signOn("subject-5", claims));

        semel.section("/sign-on").put("blocked", "leaver@example.com");
        semel.reload();

        assertThat(leaver.get("/console/cases").header("location")).startsWith("/console/sign-in");
        assertThat(signOn("subject-5", claims).status()).isEqualTo(403);
        assertThat(semel.get("/admin/audit?action=refusal").findValuesAsText("operator"))
                .contains("Leaver@example.com");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"groups": ["other"]}                 | in no group that has a role
            {"email": "local"}                    | no usable email claim
            {"email_verified": false}             | has not verified
            {"aud": "another-client"}             | not valid
            {"iss": "https://elsewhere.example"}  | not valid
            {"nonce": "another"}                  | not valid
            """)
    void tokenThatDoesNotFitOpensNoSession(String claims, String cause) {
        ObjectNode all = ((ObjectNode) Json.tree(FINANCE)).setAll(Json.read(claims, ObjectNode.class));

        Http.Answer refused = signOn("subject-6", all);

        assertThat(refused.status()).isEqualTo(403);
        assertThat(refused.body()).contains(cause);
        assertThat(refused.headers()).doesNotContainKey("set-cookie");
    }

    @Test
    void codeIsUselessInAnotherBrowser() {
        Begun victim = Begun.now();
        Begun thief = Begun.now();
        String callback = victim.callback("subject-7", FINANCE);

        assertThat(victim.address().getQuery()).contains("code_challenge_method=S256", "response_type=code");
        assertThat(thief.finish(callback).body()).contains("did not begin in this browser");
        String ownState = thief.address().getQuery().replaceFirst(".*(state=\\w+).*", "$1");
        assertThat(thief.finish(callback.replaceFirst("state=\\w+", ownState)).body())
                .as("the verifier differs")
                .contains("refused the code");
        assertThat(semel.log()).doesNotContain("the-clients-secret");
    }

    /** A sign-on that a browser has begun. */
    private record Begun(String cookie, URI address) {
        static Begun now() {
            Http.Answer begun = Http.get(semel.apiPort(), "/console/sign-on", Map.of());
            assertThat(begun.status()).as(begun.body()).isEqualTo(303);
            return new Begun(begun.header("set-cookie").replaceFirst(";.*", ""), URI.create(begun.header("location")));
        }

        String callback(String subject, Object claims) {
            return Http.post(
                            address.getPort(),
                            address.getRawPath() + "?" + address.getRawQuery(),
                            Map.of("Content-Type", "application/x-www-form-urlencoded"),
                            "username=" + subject + "&claims=" + URLEncoder.encode(Json.text(claims), UTF_8))
                    .header("location")
                    .replaceFirst("http://[^/]*", "");
        }

        Http.Answer finish(String callback) {
            return Http.get(semel.apiPort(), callback, Map.of("Cookie", cookie));
        }
    }

    private static Http.Answer signOn(String subject, Object claims) {
        Begun begun = Begun.now();
        return begun.finish(begun.callback(subject, claims));
    }

    private static Visitor session(Http.Answer signedOn) {
        assertThat(signedOn.status()).as(signedOn.body()).isEqualTo(303);
        return Visitor.withCookie(
                semel,
                signedOn.headers().get("set-cookie").stream()
                        .filter(cookie -> cookie.startsWith("semel_session"))
                        .findFirst()
                        .orElseThrow()
                        .replaceFirst(";.*", ""));
    }

    /** Answers with the request's page. */
    private static String ask(String currency) {
        return "/console/approvals/"
                + Http.post(
                                semel.apiPort(),
                                "/admin/books/openings?source=stripe&balance=1200&as_of=2024-06-30&currency="
                                        + currency,
                                Map.of("Authorization", "Bearer " + Deployment.TOKEN),
                                "")
                        .json()
                        .path("approval_id")
                        .asText();
    }
}
