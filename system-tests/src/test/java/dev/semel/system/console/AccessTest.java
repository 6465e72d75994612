package dev.semel.system.console;

import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.semel.common.Json;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Http;
import dev.semel.testing.Merchant;
import dev.semel.testing.StripeEvents;
import dev.semel.web.access.AccessTable;
import dev.semel.web.access.Permission;
import dev.semel.web.access.RouteRule;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.lang.reflect.Method;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Roles, scopes, reloads and the audit log, on a running service. */
class AccessTest {
    private static final List<String> ROLES =
            List.of("viewer", "support", "finance", "on-call", "administrator", "read-only");
    private static final List<String> SCOPES = List.of("read", "pay", "refund");

    /** Written from the manual's table of roles, and not from the code's. The first pattern that fits a route counts. */
    private static final List<List<String>> WHO_MAY =
            """
            GET /v1/.*                                                      = read
            POST /v1/.*/refunds                                             = refund
            POST /v1/.*                                                     = pay
            GET .*/(audit.*|journal.*|sheet.*|export|statement.xlsx)         = finance administrator read-only
            GET .*/payments.csv                                             = support finance administrator read-only
            .*/erasures?                                                    = support administrator
            GET .*                                                          = viewer support finance on-call administrator read-only
            POST .*/(approvals/.*|jobs/.id./confirm|refresh|cases/(retry|.id.|.action.))       = support finance on-call administrator
            POST .*/(cases(/resolve)?|verify|jobs(/.*)?)                           = finance on-call administrator
            POST /\\w+/(uploads|imports?|reconciliations?|bank|books|months|payouts|cases/.id./assign)(/.*)?   = finance administrator
            POST /\\w+/(sources|journal|replay|positions|writes|forwarding|recovery)(/.*)? = on-call administrator
            """.lines().map(line -> List.of(line.split(" += ", -1))).toList();

    /** The routes that an operator who is limited to some merchants may call at all. */
    private static final String BY_MERCHANT =
            "GET /|.* /\\w+/(payments(.csv)?|cases|approvals|erasures?|event|balances)(/(?!.*assign).*)?|GET /admin/(payouts.*|journal.*|books/(balances|entries|openings|export))|.*/jobs/.id.(/confirm)?";

    private static Shop shop;
    private static Deployment semel;

    @BeforeAll
    static void start() {
        shop = Shop.of(Deployment.onSharedServers(), Sandbox.builder());
        semel = shop.semel();
        for (String role : ROLES) {
            semel.section("/operators/" + role).put("token", token(role)).put("role", role);
            semel.section("/operators/shop-" + role)
                    .put("token", token("shop-" + role))
                    .put("role", role)
                    .put("merchants", "shop");
        }
        ArrayNode keys = semel.section("/merchants/shop").putArray("api-keys").add(Deployment.API_KEY);
        SCOPES.forEach(scope ->
                keys.addObject().put("name", scope).put("key", token(scope)).put("scopes", scope));
        semel.start();
        for (String source : List.of("stripe", "rival-stripe")) {
            semel.deliver(
                    source,
                    Gateway.STRIPE,
                    StripeEvents.paid("evt_" + source, "pi_" + source, 700).toString());
            semel.deliver(
                    source,
                    Gateway.STRIPE,
                    StripeEvents.paid("evt_bad_" + source, "pi_bad", -1).toString());
        }
        semel.drain();
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void tableListsEveryRouteOfThePrivatePortAndNoOther() {
        List<String> routes = new ArrayList<>();
        for (JavaClass type : new ClassFileImporter()
                .importPackages("dev.semel.admin", "dev.semel.api", "dev.semel.console", "dev.semel.web")) {
            if (type.isAnnotatedWith(Controller.class) && !type.getSimpleName().equals("StartingController")) {
                String base = type.getAnnotationOfType(Controller.class).value();
                for (Method method : type.reflect().getDeclaredMethods()) {
                    Get get = method.getAnnotation(Get.class);
                    Post post = method.getAnnotation(Post.class);
                    List<String> paths = get != null
                            ? (get.uris().length > 1 ? List.of(get.uris()) : List.of(get.value()))
                            : post != null ? List.of(post.value()) : List.of();
                    paths.forEach(path -> routes.add((get != null ? "GET " : "POST ")
                            + (base + path).replace("//", "/").replaceFirst("(?<=.)/$", "")));
                }
            }
        }

        assertThat(AccessTable.all()).map(RouteRule::route).containsExactlyInAnyOrderElementsOf(routes);
        assertThat(AccessTable.all().stream()
                        .filter(rule -> rule.permission() == Permission.ANYONE)
                        .map(RouteRule::route))
                .allMatch(
                        route -> route.matches(
                                "GET /(health/\\w+|metrics|(v1/)?openapi.json|console|console/health|console/assets/.*)|.* /console/sign-.*"));
    }

    @Test
    void everyRouteAsEveryRoleAndScope() {
        List<String> callers = Stream.of(
                        ROLES, ROLES.stream().map(role -> "shop-" + role).toList(), SCOPES)
                .flatMap(List::stream)
                .toList();
        List<String> wrong = new ArrayList<>();
        for (String caller : callers) {
            Visitor visitor = SCOPES.contains(caller) ? Visitor.arrive(semel) : Visitor.signedIn(semel, token(caller));
            AccessTable.all().stream()
                    .filter(rule -> rule.permission() != Permission.ANYONE)
                    .map(RouteRule::route)
                    .forEach(route -> {
                        Http.Answer answer = call(route, caller, visitor);
                        boolean isLetIn = !List.of(401, 403, 429).contains(answer.status())
                                && !(answer.status() == 303
                                        && answer.header("location").startsWith("/console/sign-in"));
                        if (isLetIn != may(caller, route) || answer.status() >= 500) {
                            wrong.add("%s as %s: %d".formatted(route, caller, answer.status()));
                        }
                    });
        }

        assertThat(wrong).isEmpty();
        assertThat(audit("operator=viewer&action=refusal&limit=1000").findValuesAsText("what"))
                .contains("POST /admin/books/reopen", "POST /console/replay", "GET /admin/journal.csv");
    }

    @Test
    void limitedOperatorSeesAndDecidesNothingOfAnotherMerchant() {
        String limited = token("shop-administrator");
        Visitor visitor = Visitor.signedIn(semel, limited);
        String payment = semel.get("/admin/payments?provider_id=pi_rival-stripe", Deployment.TOKEN)
                .json()
                .at("/data/0/id")
                .asText();
        String theirs = semel.all("/admin/cases").stream()
                .filter(found -> found.path("source").asText().equals("rival-stripe"))
                .findFirst()
                .orElseThrow()
                .path("id")
                .asText();

        assertThat(List.of(
                        "payments",
                        "balances",
                        "cases",
                        "journal.csv?source=stripe",
                        "payments.csv",
                        "books/balances?source=stripe",
                        "books/export?source=stripe&month=2026-03"))
                .allSatisfy(
                        list -> assertThat(semel.get("/admin/" + list, limited).body())
                                .contains("stripe")
                                .doesNotContain("rival"));
        assertThat(List.of("payments", "cases", "payments?q=" + theirs, "payments?q=" + payment))
                .allSatisfy(page -> assertThat(visitor.get("/console/" + page).body())
                        .contains("<main")
                        .doesNotContain("rival"));
        assertThat(List.of(
                        semel.get("/admin/payments/" + payment + "/history", limited),
                        semel.get("/admin/cases/" + theirs, limited),
                        post("/admin/payments/" + payment + "/refresh", limited, ""),
                        post(
                                "/admin/cases/resolve",
                                limited,
                                "{\"ids\": [\"%s\"], \"reason\": \"x\"}".formatted(theirs)),
                        visitor.get("/console/payments/" + payment),
                        visitor.get("/console/cases/" + theirs),
                        visitor.post("/console/cases/" + theirs, "step=resolve&reason=x"),
                        visitor.get("/console/event?account=rival-stripe&id=evt_rival-stripe")))
                .allMatch(answer -> answer.status() == 404);
        assertThat(List.of(
                        semel.get("/admin/journal.csv", limited),
                        semel.get("/admin/journal.csv?source=rival-stripe", limited),
                        semel.get("/admin/journal.csv?source=stripe&source=rival-stripe", limited),
                        post("/admin/cases/resolve", limited, "{\"all\": true, \"reason\": \"x\"}"),
                        post("/admin/cases/retry", limited, "{\"source\": \"rival-stripe\"}"),
                        post("/admin/erasures", limited, "{\"customer\": \"cus_1\", \"reason\": \"x\"}")))
                .allMatch(answer -> answer.status() == 403);
    }

    @Test
    void supportMayRetryACaseButNotResolveIt() {
        String id = semel.get("/admin/cases", token("shop-support"))
                .json()
                .at("/data/0/id")
                .asText();
        Visitor support = Visitor.signedIn(semel, token("shop-support"));

        assertThat(support.post("/console/cases/" + id, "step=retry").body()).contains("still unreadable");
        assertThat(support.post("/console/cases/" + id, "step=resolve&reason=x").status())
                .isEqualTo(403);
    }

    @Test
    void payloadIsShownOnlyToSomeRolesAndEachViewIsAudited() {
        String page = "/console/event?account=stripe&id=evt_stripe";

        assertThat(Visitor.signedIn(semel, token("finance")).get(page).body())
                .contains("does not show payloads")
                .doesNotContain("amount_received");
        assertThat(Visitor.signedIn(semel, token("on-call")).get(page).body()).contains("amount_received");
        assertThat(audit("action=view+payload&operator=on-call").findValuesAsText("event"))
                .containsExactly("evt_stripe");
        assertThat(audit("action=view+payload&operator=finance")).isEmpty();
    }

    @Test
    void writeIsAuditedOnceUnderItsKeysName() {
        Map<String, String> headers = Map.of("Authorization", "Bearer " + token("pay"), "Idempotency-Key", "audited");
        String order = Merchant.order(Gateway.STRIPE, "pm_card_visa").toString();
        String id = Http.post(semel.apiPort(), "/v1/payments", headers, order)
                .json()
                .path("id")
                .asText();
        Http.post(semel.apiPort(), "/v1/payments", headers, order);

        assertThat(audit("operator=shop/pay").findValuesAsText("payment")).containsExactly(id);
        assertThat(post("/v1/payments/" + id + "/refunds", token("pay"), "")
                        .json()
                        .path("code")
                        .asText())
                .isEqualTo("scope_missing");
    }

    @Test
    void reloadEndsARemovedOperatorsSessionAndKeyAndIsAudited() {
        semel.section("/operators").put("leaver", token("leaver"));
        semel.section("/merchants/rival").put("api-keys", token("rotated"));
        semel.reload();
        Visitor leaver = Visitor.signedIn(semel, token("leaver"));
        assertThat(semel.get("/v1/payments", token("rotated")).status()).isEqualTo(200);
        assertThat(semel.get("/v1/payments", Deployment.OTHER_API_KEY).status()).isIn(401, 429);

        semel.section("/operators").remove("leaver");
        semel.reload();

        assertThat(leaver.get("/console/cases").header("location")).startsWith("/console/sign-in");
        assertThat(semel.get("/admin/payments", token("leaver")).status()).isIn(401, 429);
        soon().untilAsserted(
                        () -> assertThat(audit("action=reload").findValues("details"))
                                .map(JsonNode::toString)
                                .containsSequence(
                                        "{\"changed\":[\"operators.leaver\"],\"needs_restart\":[],\"rejected\":false}",
                                        "{\"changed\":[\"merchants.rival.api-keys\",\"operators.leaver\"],\"needs_restart\":[],\"rejected\":false}"));
    }

    @Test
    void operatorWhoCameWithARefusedSourceIsInForceAndAudited() {
        semel.section("/operators").put("newcomer", token("newcomer"));
        semel.section("/sources/rival-stripe").put("merchant", "shop");
        semel.configFile();

        soon().until(() -> audit("action=reload").findValuesAsText("rejected").contains("true"));
        assertThat(semel.get("/admin/payments", token("newcomer")).status()).isEqualTo(200);
        assertThat(audit("action=reload").toString()).contains("operators.newcomer");
        semel.section("/sources/rival-stripe").put("merchant", "rival");
        semel.reload();
    }

    @Test
    void guessingIsSlowedWhileTheRightTokenStillWorksFromTheSameAddress() {
        for (String path : List.of("/admin/payments", "/v1/payments")) {
            IntStream.range(0, 10).forEach(n -> semel.get(path, "guess-" + n));

            assertThat(semel.get(path, "one more").status()).isEqualTo(429);
            assertThat(semel.get(path).path("data")).isNotEmpty();
        }
    }

    @Test
    void exportedLogCanBeCheckedWithoutSemelAndVerifyFindsAChangedEntry() throws Exception {
        semel.get("/admin/journal.csv?source=stripe", token("finance"));
        String head = semel.run("audit", "head").out().strip();
        List<JsonNode> lines = semel.run("audit", "export")
                .out()
                .lines()
                .map(line -> Json.read(line, JsonNode.class))
                .toList();

        String previous = "";
        List<String> heads = new ArrayList<>();
        for (JsonNode line : lines) {
            String covered = String.join(
                    "\0",
                    previous,
                    line.path("id").asText(),
                    Instant.parse(line.path("at").asText()).toEpochMilli() + "000",
                    line.path("operator").asText(),
                    line.path("action").asText(),
                    line.path("details").toString());
            previous = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(covered.getBytes(UTF_8)));
            heads.add(line.path("position") + ":" + previous);
        }
        assertThat(heads).contains(head);
        assertThat(lines.get(lines.size() - 1).at("/details/of").asText()).isEqualTo("/admin/audit.jsonl");

        String change =
                "ALTER TABLE audit DISABLE TRIGGER append_only; UPDATE audit SET operator = reverse(operator) WHERE action = 'export' AND operator IN ('finance', 'ecnanif'); ALTER TABLE audit ENABLE TRIGGER append_only";
        semel.sql(sql -> sql.update(change));
        assertThat(semel.job("/verify", "").findValuesAsText("kind")).containsOnly("audit_log_broken");
        assertThat(semel.run("audit", "check", head).status()).isEqualTo(1);
        assertThat(semel.get("/admin/audit/check?head=", Deployment.TOKEN).status())
                .as("a head that was lost")
                .isEqualTo(400);
        Visitor auditor = Visitor.signedIn(semel, token("read-only"));
        assertThat(auditor.get("/console/audit?check=yes").body()).contains("does not fit its hash");
        semel.sql(sql -> sql.update(change));
        assertThat(auditor.get("/console/audit?check=yes&head=" + head).body())
                .contains("The chain is whole", "It holds the head");
    }

    private static boolean may(String caller, String route) {
        String allowed = WHO_MAY.stream()
                .filter(row -> route.matches(row.get(0)))
                .findFirst()
                .orElseThrow(() -> new AssertionError(route))
                .get(1);
        return List.of(allowed.split(" ", -1)).contains(caller.replace("shop-", ""))
                && (!caller.startsWith("shop-") || route.matches(BY_MERCHANT));
    }

    /** Asks for something that does not exist, or asks wrongly, so that one who is let in changes nothing. */
    private static Http.Answer call(String route, String caller, Visitor visitor) {
        String path = route.replaceFirst("\\w+ ", "").replaceAll("\\{[^}]+}", "0");
        boolean isGet = route.startsWith("GET");
        if (path.matches("/(admin|v1)/.*")) {
            return isGet
                    ? semel.get(path + "?source=stripe&unknown=1", token(caller))
                    : post(path + "?unknown=1", token(caller), "{");
        }
        return isGet ? visitor.get(path) : visitor.post(path, "merchant=shop&to=topic");
    }

    private static Http.Answer post(String path, String bearer, String body) {
        return Http.post(semel.apiPort(), path, Map.of("Authorization", "Bearer " + bearer), body);
    }

    private static JsonNode audit(String filter) {
        return semel.get("/admin/audit?" + filter).path("data");
    }

    private static String token(String name) {
        return "token-0123456789-of-" + name;
    }
}
