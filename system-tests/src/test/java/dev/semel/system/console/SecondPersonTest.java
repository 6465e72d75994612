package dev.semel.system.console;

import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.common.Tokens;
import dev.semel.database.jobs.Upload;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.testing.AdyenRows;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import dev.semel.web.access.AccessTable;
import dev.semel.web.access.RouteRule;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code approvals.required}: every way to change money waits, shows its effect, and runs once. */
class SecondPersonTest {
    private static final String ASKER = Deployment.TOKEN;
    private static final String APPROVER = "token-of-the-approver-0123456789";
    private static final String SUPPORT = "token-of-the-support-0123456789";

    /** All that a change could touch. */
    private static final String BOOKS = """
            SELECT concat_ws(' ', (SELECT count(*) FROM general_journal), (SELECT count(*) FROM settlement_lines), (SELECT count(*) FROM events),
                (SELECT count(*) FROM bank_entries), (SELECT count(*) FROM closed_months), (SELECT count(*) FROM confirmed_balances),
                (SELECT count(*) FROM erased_customers), (SELECT count(*) FROM cases WHERE state = 'RESOLVED'))
            """;

    private static Deployment semel;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.section("/approvals").put("required", true);
        semel.section("/operators").put("approver", APPROVER);
        semel.section("/operators/support").put("token", SUPPORT).put("role", "support");
        semel.section("/sources/stripe").put("start", "2020-01-01");
        semel.start();
    }

    @AfterAll
    static void stop() {
        semel.close();
    }

    @Test
    void reportsBankAndMonthEachWaitAndShowTheirMoney() {
        Upload report = upload(AdyenRows.HEADER + AdyenRows.settled("LOST", 2_000, AdyenRows.NOON) + """
                Shop,,,2024-03-15 01:00:00,UTC,Levy,,,,,EUR,2.00,,,8
                Shop,,,2024-03-15 02:00:00,UTC,MerchantPayout,TX1XT,,,,EUR,5.00,,,8
                """);
        JsonNode asked = ask("/reconciliations", Json.text(Map.of("source", "adyen-manual", "files", List.of(report))));
        assertThat(money(asked)).containsExactly("FEES 10", "IN_TRANSIT 500", "PROVIDER_CLEARING -710", "SUSPENSE 200");
        assertThat(semel.admin("/uploads/" + report.id(), "another file").body())
                .contains("cannot be changed");
        String reconciliation = approve(asked).path("job_id").asText();

        String lost = caseOf("missing_in_ledger");
        assertThat(both(
                        "/cases/resolve",
                        Json.text(Map.of("ids", List.of(lost), "decision", "accept", "reason", "It was paid"))))
                .containsExactly("PROVIDER_CLEARING 2000", "SALES -2000");
        assertThat(both("/books/assign?account=FEES&reason=a+levy&case_id=" + caseOf("unrecognised_line"), ""))
                .containsExactly("FEES 200", "SUSPENSE -200");

        JsonNode statement = ask(
                "/bank/imports",
                Json.text(Map.of("files", List.of(upload("Date,Text,Amount,Currency\n2024-03-18,TX1XT,4.50,EUR\n")))));
        assertThat(money(statement)).containsExactly("BANK 450", "IN_TRANSIT -450");
        String bankImport = approve(statement).path("job_id").asText();
        String pair = "?payout=" + semel.get("/admin/payouts").at("/data/0/id").asText() + "&entry="
                + semel.get("/admin/bank/entries").at("/data/0/id").asText();
        assertThat(both("/bank/match" + pair + "&difference_to=FEES&reason=a+charge", ""))
                .containsExactly("FEES 50", "IN_TRANSIT -50");
        assertThat(both("/bank/unmatch" + pair, "")).containsExactly("BANK -450", "FEES -50", "IN_TRANSIT 500");
        assertThat(both("/bank/imports/" + bankImport + "/undo", "")).isEmpty();

        both("/books/confirm?source=adyen-manual&currency=EUR&sub_account=Shop&month=2024-03&balance=1", "");
        assertThat(both("/books/close?month=2024-03&reason=no+statement", "")).isNotEmpty();
        assertThat(semel.get("/admin/books/months").at("/data/0/closed_by").asText())
                .isEqualTo("oncall");
        both("/books/reopen?month=2024-03&reason=it+has+come", "");
        assertThat(semel.get("/admin/books/months").path("data")).isEmpty();

        assertThat(both("/reconciliations/" + reconciliation + "/undo", ""))
                .containsExactly("FEES -210", "IN_TRANSIT -500", "PROVIDER_CLEARING -1290", "SALES 2000");
        assertThat(semel.get("/admin/books/balances?source=adyen-manual").path("data"))
                .isEmpty();
    }

    @Test
    void importReplayAndMendWaitButTheirDryRunsDoNot() {
        String file =
                "provider_id,created_at,currency,amount,captured,refunded,charged_back\npi_old,2019-11-03 14:20,EUR,50.00,50.00,5.00,0\n";
        semel.job("/imports", Json.text(Map.of("source", "stripe", "file", upload(file), "dry_run", true)));
        assertThat(both("/imports", Json.text(Map.of("source", "stripe", "file", upload(file)))))
                .containsExactly(
                        "PROVIDER_CLEARING in 2019-11 4500", "SALES in 2019-11 -5000", "REFUNDS in 2019-11 500");
        JsonNode moved = ask(
                "/imports",
                Json.text(Map.of(
                        "source",
                        "stripe",
                        "file",
                        upload(file.replace("2019-11", "2019-12").replace("50.00", "40.00")))));
        assertThat(money(moved)).contains("SALES in 2019-11 5000", "SALES in 2019-12 -4000");
        assertThat(moved.at("/effect/notes").toString())
                .contains("pi_old had captured 50.00 EUR and refunded 5.00 EUR");
        String corrected = approve(moved).path("job_id").asText();
        soon().until(() -> semel.get("/admin/jobs/" + corrected).has("result"));
        assertThat(both("/imports/" + corrected + "/undo", ""))
                .contains("SALES in 2019-11 -5000", "SALES in 2019-12 4000");

        semel.book(
                StripeEvents.paid("evt_forgotten", "pi_forgotten", 900),
                StripeEvents.refunded("evt_refund", "re_1", "ch_1", "pi_forgotten", 100));
        // As if an earlier version had not understood the refund.
        semel.sql(sql -> sql.update("UPDATE events SET facts = '[]' WHERE event_id = 'evt_refund'"));
        assertThat(both("/journal/mend?amounts=true", "")).containsExactly("refunded in 2026-03 -100");
        semel.job("/replay?dry_run=true", "");
        assertThat(both("/replay?source=stripe", "")).containsExactly("refunded 100");
        assertThat(semel.get("/admin/approvals").at("/data/0/request").isNull())
                .as("it could name a customer")
                .isTrue();
        assertThat(semel.payment("pi_forgotten").path("refunded").asLong()).isEqualTo(100);
    }

    @Test
    void nobodyApprovesTheirOwnOrBeyondTheirRoleAndItRunsOnce() {
        JsonNode asked = ask(opening("GBP", 700), "");
        String id = asked.path("id").asText();

        assertThat(ask(opening("GBP", 700), "").path("id").asText())
                .as("a second click")
                .isEqualTo(id);
        assertThat(decide(ASKER, id, "approve").body()).contains("Nobody approves their own");
        assertThat(decide(SUPPORT, id, "approve").status()).isEqualTo(403);
        assertThat(semel.runAs("", "approvals", "approve", id).error()).contains("nobody's own");
        assertThat(Machine.inParallel(
                        4,
                        List.of(1, 2, 3, 4),
                        n -> decide(APPROVER, id, "approve").status()))
                .containsExactlyInAnyOrder(200, 409, 409, 409);
        assertThat(settled(id).path("state").asText()).isEqualTo("approved");
        assertThat(semel.get("/admin/audit?limit=1000")
                        .path("data")
                        .valueStream()
                        .filter(entry -> entry.toString().contains(id)
                                || entry.at("/details/balance").asInt() == 700)
                        .map(entry -> entry.path("operator").asText() + " "
                                + entry.path("action").asText()))
                .containsExactly(
                        "oncall set opening balance",
                        "approver approve",
                        "local refusal",
                        "support refusal",
                        "oncall refusal",
                        "oncall ask-approval");
    }

    @Test
    void requestWhoseEffectHasChangedOrThatEndedDoesNothing() {
        JsonNode first = ask(opening("USD", 100), "");
        String stale = ask(opening("USD", 300), "").path("id").asText();
        String expired = ask(opening("CHF", 1), "").path("id").asText();
        String rejected = ask(opening("SEK", 1), "").path("id").asText();
        approve(first);
        semel.sql(sql -> sql.update("UPDATE approvals SET expires_at = now() WHERE id = ?", expired));
        decide(APPROVER, rejected, "reject?reason=wrong+figure");
        String before = books();

        Stream.of(stale, expired, rejected).forEach(id -> decide(APPROVER, id, "approve"));
        assertThat(Stream.of(stale, expired, rejected)
                        .map(id -> settled(id).path("state").asText()))
                .containsExactly("refused", "expired", "rejected");
        assertThat(settled(stale).path("note").asText()).contains("effect has changed", "RESERVE +2.00 USD");
        assertThat(books()).isEqualTo(before);
        assertThat(both("/books/openings/remove?source=rival-stripe&account=RESERVE&currency=USD", ""))
                .contains("RESERVE -100");
    }

    @Test
    void requestDoesNotOutliveTheTokenThatMadeIt() {
        String stolen = "token-that-was-stolen-0123456789";
        semel.section("/operators").put("leaver", stolen);
        semel.reload();
        String id = Http.post(
                        semel.apiPort(), "/admin" + opening("NOK", 1), Map.of("Authorization", "Bearer " + stolen), "")
                .json()
                .path("approval_id")
                .asText();
        settled(id);
        semel.section("/operators").remove("leaver");
        semel.reload();

        assertThat(decide(APPROVER, id, "approve").body()).contains("leaver may no longer ask for this");
        assertThat(settled(id).path("state").asText()).isEqualTo("pending");
    }

    @Test
    void erasureWaitsAndLeavesTheCustomersIdNowhere() {
        semel.book(StripeEvents.with(StripeEvents.paid("evt_erased", "pi_erased", 100), "customer", "cus_Erased"));
        Visitor support = Visitor.signedIn(semel, SUPPORT);
        String form = "customer=cus_Erased&reason=ticket+7&step=";

        assertThat(support.post("/console/erasure", form + "preview").body()).contains("What would be erased");
        String page = support.post("/console/erasure", form + "erase").header("location");
        String id = page.replaceFirst(".*/", "");
        String second = ask("/erasures", "{\"customer\": \"cus_Erased\", \"reason\": \"again\"}")
                .path("id")
                .asText();
        assertThat(decide(APPROVER, second, "reject?reason=cus_Erased+twice").status())
                .isEqualTo(400);
        assertThat(semel.payment("pi_erased").toString()).contains("cus_Erased");
        settled(id);
        Visitor.signedIn(semel, APPROVER).post(page, "step=approve");

        assertThat(settled(id).path("state").asText()).isEqualTo("approved");
        decide(APPROVER, second, "reject");
        assertThat(semel.payment("pi_erased").toString()).doesNotContain("cus_Erased");
        assertThat(List.of("approvals", "audit", "jobs"))
                .noneMatch(table ->
                        semel.sql(sql -> sql.exists("SELECT FROM " + table + " t WHERE t::text LIKE '%cus_Erased%'")));
    }

    @Test
    void consoleHasNoWayRoundAndNeitherHasSend() {
        semel.book(StripeEvents.paid("evt_unreadable", "pi_unreadable", -1));
        Visitor asker = Visitor.signedIn(semel, ASKER);
        String preview =
                asker.post("/console/replay", "to=ledger&source=rival-stripe").header("location");
        soon().until(() -> asker.get(preview).body().contains("Confirm the replay"));
        String many = asker.post("/console/cases", "all=yes&kind=unreadable_event&reason=many")
                .header("location");
        soon().until(() -> asker.get(many).body().contains("A preview changes nothing"));
        String files = URLEncoder.encode(
                Json.text(List.of(upload(AdyenRows.HEADER + AdyenRows.settled("X", 1, AdyenRows.NOON)))), UTF_8);
        String before = books();

        assertThat(List.of(
                        asker.post("/console/cases/" + caseOf("unreadable_event"), "step=resolve&reason=x"),
                        asker.post(preview + "/confirm", ""),
                        asker.post(many + "/confirm", ""),
                        asker.post("/console/books", "source=stripe&currency=EUR&balance=1.50&as_of=2019-01-01"),
                        asker.post(
                                "/console/months", "step=confirm&month=2024-01&source=stripe&currency=EUR&balance=1"),
                        asker.post("/console/reconciliation", "source=adyen-automatic&uploads=" + files)))
                .allSatisfy(answer -> {
                    String page = answer.header("location");
                    settled(page.replaceFirst(".*/", ""));
                    assertThat(asker.get(page).body()).contains("Take it back").doesNotContain("value=\"approve\"");
                    assertThat(asker.post(page, "step=approve").status()).isEqualTo(403);
                });
        String request = asker.post(many + "/confirm", "").header("location");
        asker.post(request, "step=reject");
        assertThat(asker.post(many + "/confirm", "").header("location"))
                .as("a second click asks nobody again")
                .isEqualTo(request);
        assertThat(ask("/cases/resolve", "{\"kind\": \"unreadable_event\", \"reason\": \"all\"}")
                        .at("/request/ids"))
                .hasSize(1);
        assertThat(semel.admin("/sources/stripe/send?example=refund", "").status())
                .isEqualTo(403);
        assertThat(books()).isEqualTo(before);
    }

    /** Whoever adds a route that changes something must put it in this class, or say here why it needs no second person. */
    @Test
    void everyOtherChangeRestsOnNoPersonsWordAboutMoney() {
        String held =
                "/admin/(cases/resolve|replay|journal/mend|(imports|reconciliations)(/.id./undo)?|bank/.*|books/.*|erasures|sources/.name./send)"
                        + "|/console/(cases/.id.(/assign)?|(replay|jobs)/.id./confirm|reconciliation|erasure|books|months|payouts/.id.)";

        assertThat(AccessTable.all().stream()
                        .map(RouteRule::route)
                        .filter(route -> route.matches("POST /(admin|console)/.*"))
                        .map(route -> route.substring("POST ".length()))
                        .filter(path -> !path.matches(held)))
                .allMatch(path -> path.matches(String.join(
                        "|",
                        // The provider's word.
                        ".*/(backfill|fetch|refresh|cases/retry)",
                        // They book nothing.
                        ".*/(explain|verify|dry-run|uploads/.*|cancel|cases/.action.|sign-.*|approvals/.*)|/console/(replay|cases|jobs|bank|import|.*/undo)",
                        // They steer the pipeline.
                        "/admin/(positions|writes|forwarding)/.*|/console/(forwarding|recovery)")));
    }

    @Test
    void commandSaysThatItWaitsAndShowsTheEffect() {
        Program.Result asked = semel.run(
                "books",
                "opening",
                "set",
                "--source",
                "rival-stripe",
                "--currency",
                "JPY",
                "--balance",
                "1200",
                "--as-of",
                "2024-06-30");
        String id = asked.error().strip().replaceFirst("(?s).* ", "");

        assertThat(asked.status()).as(asked.error()).isEqualTo(3);
        assertThat(asked.out()).containsPattern("PROVIDER_CLEARING +JPY +1,?200");
        assertThat(semel.runAs(APPROVER, "approvals", "list").out()).contains(id, "PROVIDER_CLEARING +1200 JPY");
        assertThat(semel.runAs(APPROVER, "approvals", "approve", id, "--json")
                        .json()
                        .path("state")
                        .asText())
                .isEqualTo("approved");
        assertThat(semel.runAs(APPROVER, "approvals", "reject", id).error()).contains("approved it already");
    }

    private static String opening(String currency, int balance) {
        return "/books/openings?source=rival-stripe&account=RESERVE&as_of=2024-06-30&currency=%s&balance=%d"
                .formatted(currency, balance);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/imports/any/undo", "/reconciliations/any/undo", "/bank/imports/any/undo"})
    void anUndoWithAReasonUnfitForTheAuditLogIsRefusedBeforeAnyoneIsAsked(String route) {
        for (String reason : List.of("%20", "a%00b", "x".repeat(2_001))) {
            Http.Answer answer = semel.admin(route + "?reason=" + reason, "");
            assertThat(answer.status()).as(answer.body()).isEqualTo(400);
            assertThat(answer.body()).contains("reason");
        }
    }

    /** Asks and approves, and answers with the money that the approver was shown. */
    private static List<String> both(String path, String body) {
        JsonNode asked = ask(path, body);
        approve(asked);
        return money(asked);
    }

    private static JsonNode ask(String path, String body) {
        String before = books();
        Http.Answer held = semel.admin(path, body);
        assertThat(held.json().path("code").asText()).as(held.body()).isEqualTo("approval_required");
        JsonNode request = settled(held.json().path("approval_id").asText());
        assertThat(request.path("state").asText()).as(request.toString()).isEqualTo("pending");
        assertThat(books()).as("the books while %s waits", path).isEqualTo(before);
        return request;
    }

    private static JsonNode approve(JsonNode asked) {
        String id = asked.path("id").asText();
        decide(APPROVER, id, "approve");
        JsonNode request = settled(id);
        assertThat(request.path("state").asText()).as(request.toString()).isEqualTo("approved");
        if (request.hasNonNull("job_id")) {
            soon().untilAsserted(() -> assertThat(
                            semel.get("/admin/jobs/" + request.path("job_id").asText())
                                    .toString())
                    .contains("\"state\":\"done\""));
        }
        return request;
    }

    private static Http.Answer decide(String token, String id, String verb) {
        return Http.post(
                semel.apiPort(), "/admin/approvals/" + id + "/" + verb, Map.of("Authorization", "Bearer " + token), "");
    }

    private static JsonNode settled(String id) {
        return soon().until(
                        () -> semel.get("/admin/approvals/" + id),
                        found -> !found.path("state").asText().matches("preparing|checking"));
    }

    private static List<String> money(JsonNode request) {
        return request.at("/effect/money")
                .valueStream()
                .map(moved -> moved.path("of").asText() + " " + moved.path("amount"))
                .toList();
    }

    private static String caseOf(String kind) {
        return semel.get("/admin/cases?state=open&kind=" + kind)
                .at("/data/0/id")
                .asText();
    }

    private static String books() {
        return semel.sql(sql -> sql.one(BOOKS, String.class));
    }

    private static Upload upload(String content) {
        String id = Tokens.random(16);
        return new Upload(
                id,
                "file.csv",
                semel.admin("/uploads/" + id, content).json().path("bytes").asLong());
    }
}
