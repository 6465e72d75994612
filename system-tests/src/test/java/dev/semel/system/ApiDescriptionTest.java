package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static dev.semel.testing.Installation.API_KEY;
import static dev.semel.testing.Installation.TOKEN;
import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.semel.admin.change.BalanceChanges;
import dev.semel.admin.change.Effect;
import dev.semel.common.Json;
import dev.semel.core.LedgerAccount;
import dev.semel.core.Money;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.general.OpeningBalances;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.testing.AdyenRows;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import dev.semel.testing.Merchant;
import dev.semel.testing.StripeEvents;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.File;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the running service against its own OpenAPI description. */
class ApiDescriptionTest {
    private static final String READ_ONLY_TOKEN = "op_read_only_0123456789";

    private static Shop shop;
    private static Deployment semel;
    private static JsonNode description;

    /** The description with unknown fields forbidden, so that a field which it lacks is noticed. */
    private static JsonNode strict;

    private final Set<String> called = new TreeSet<>();

    private record Route(String method, String path, JsonNode details) {}

    @BeforeAll
    static void start() {
        shop = Shop.of(Deployment.onSharedServers(), Sandbox.builder().seed(5));
        semel = shop.semel();
        semel.section("/operators").put("another", "op_another_0123456789");
        semel.section("/operators/support").put("token", READ_ONLY_TOKEN).put("read-only", true);
        Stream.of("stripe", "adyen-manual")
                .forEach(source -> semel.section("/sources/" + source).put("start", "2020-01-01"));
        semel.section("/sources/stripe/forward")
                .put("url", "http://127.0.0.1:" + semel.webhookPort() + "/no-handler")
                .put("secret", Installation.SECRET);
        semel.start();
        description = Http.get(semel.apiPort(), "/openapi.json", Map.of()).json();
        strict = description.deepCopy();
        strict.findParents("properties").forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void bothAddressesServeIt() {
        assertThat(Http.get(semel.apiPort(), "/v1/openapi.json", Map.of()).json())
                .isEqualTo(description);
    }

    @Test
    void everyRouteChecksItsCallerBeforeAnythingElse() {
        assertThat(routes()).isNotEmpty().allSatisfy(route -> {
            boolean admin = route.path().startsWith("/admin/");
            String target = route.path().replaceAll("\\{\\w+}", "x") + "?unknown=1";

            assertThat(route.details().at("/security/0").fieldNames())
                    .toIterable()
                    .containsExactly(admin ? "operatorToken" : "merchantKey");
            assertThat(route.details().path("summary").asText()).isNotEmpty();
            assertThat(send(route.method(), target, admin ? API_KEY : TOKEN, "{")
                            .status())
                    .as(target)
                    .isEqualTo(401);
            if (admin && route.method().equals("post")) {
                assertThat(send("post", target, READ_ONLY_TOKEN, "{").status())
                        .as(target)
                        .isEqualTo(403);
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            get  | /admin/cases?stat=open       |             | Unknown query parameter. This route takes: state, kind, cursor, limit
            get  | /admin/cases?state=shut      |             | state must be one of open, resolved, closed
            get  | /admin/jobs?limit=1001       |             | limit must be a whole number from 1 to 1000
            get  | /admin/audit?limit=1&limit=2 |             | limit is given twice
            get  | /admin/jobs?kind=%00         |             | kind holds a NUL character
            post | /admin/replay?dry_run=yes    |             | dry_run must be true or false
            post | /admin/journal/mend?dry_run  |             | dry_run must be true or false
            post | /admin/journal/mend          | {"dry_run": true} | This route takes no body. Give its options as query parameters: dry_run, amounts
            post | /admin/positions/reset       | {"dry_run": true} | This route takes no body. Give its options as query parameters: stage, dry_run
            post | /admin/replay                | {"dry_run": true} | This route takes no body. Give its options as query parameters: from, since, until, zone, source, type, payment, partition, from_offset, to_offset, to_topic, to_handler, handler, dry_run, again
            post | /admin/verify                | dry_run=true | This route takes no body
            post | /admin/replay?to_topic=      | { }         | to_topic is empty. Give it a value, or leave it out
            post | /admin/replay?to_handler     |             | to_handler must be true or false
            post | /admin/cases/retry?dry_run=true | {"all": true} | This route would ignore dry_run in the query. Its options go in the body
            post | /admin/cases/retry?source=a&trace=1 | {"all": true} | This route would ignore source in the query. Its options go in the body
            post | /v1/payments/pay_1/refunds?amount=1 | {}   | This route would ignore amount in the query. Its options go in the body
            post | /admin/replay?to_offset=-1   |             | to_offset must be a whole number, 0 or more
            post | /admin/cases/retry           | null        | body must be a JSON object with ids, kind, source, all, reason, decision or dry_run
            post | /admin/imports               | {}          | The body needs a source, and a file with the id, name and bytes of an upload
            post | /admin/reconciliations       | [4242]      | The body must be JSON with source and files (line 1, column 1)
            """)
    void badRequestIsToldItsFault(String method, String target, String body, String detail) {
        assertThat(call(400, method, target, body == null ? "" : body)
                        .path("detail")
                        .asText())
                .isEqualTo(detail);
    }

    @Test
    void everyRoutesAnswerFitsItsSchema() {
        String id = merchantRoutes();
        sourceRoutes();
        reconciliationRoutes();
        booksRoutes();
        repairRoutes(id);
        approvalRoutes();
        Stream.of(".jsonl?since=1h", "/head", "/check?head=0:").forEach(rest -> get("/admin/audit" + rest));

        for (String list : List.of("payments", "balances", "cases", "jobs", "audit", "events?since=1h", "forwarding")) {
            assertThat(get("/admin/" + list).path("data")).as(list).isNotEmpty();
        }
        get("/admin/cases")
                .path("data")
                .forEach(found -> get("/admin/cases/" + found.path("id").asText()));
        get("/admin/payments")
                .path("data")
                .forEach(payment -> get("/admin/payments/" + payment.path("id").asText() + "/history"));
        Stream.of(
                        "status",
                        "journal",
                        "journal.csv",
                        "payments.csv?currency=EUR&min_amount=1",
                        "books/entries?source=stripe&currency=EUR")
                .forEach(path -> get("/admin/" + path));

        call(200, "post", "/admin/positions/reset?dry_run=true", "");
        semel.sql(sql ->
                sql.update("INSERT INTO forgotten_payments VALUES ('pay_lost', 'stripe', NULL, 'lost', 'SUCCEEDED')"));
        call(200, "post", "/admin/erasures", "{\"customer\": \"cus_gone\", \"reason\": \"ticket 7\"}");
        get("/admin/writes");
        call(200, "post", "/admin/writes/release?payment=pay_lost&reason=refunded", "");
        call(400, "post", "/admin/writes/release?reason=nothing+is+held", "");

        assertThat(called)
                .containsExactlyInAnyOrderElementsOf(routes().stream()
                        .map(route -> route.method() + " " + route.path())
                        .toList());
    }

    private String merchantRoutes() {
        String id = call(
                        201,
                        "post",
                        "/v1/payments",
                        order(Gateway.STRIPE, "pm_card_visa").put("capture", false))
                .path("id")
                .asText();
        call(201, "post", "/v1/payments/" + id + "/capture", "");
        call(201, "post", "/v1/payments/" + id + "/refunds", "{\"amount\": 1}");
        call(409, "post", "/v1/payments/" + id + "/refunds", "{\"amount\": 99999999}");
        ObjectNode challenged = order(Gateway.STRIPE, "pm_card_authenticationRequired");
        assertThat(call(202, "post", "/v1/payments", challenged).path("next_action"))
                .isNotEmpty();
        assertThat(call(409, "post", "/v1/payments", challenged)
                        .path("cancel_path")
                        .asText())
                .endsWith("/cancel");
        JsonNode held = call(
                201,
                "post",
                "/v1/payments",
                order(Gateway.STRIPE, "pm_card_visa").put("capture", false));
        call(201, "post", "/v1/payments/" + held.path("id").asText() + "/cancel", "");
        call(201, "post", "/v1/payments", order(Gateway.STRIPE, "pm_card_createDispute"));
        ObjectNode checkout = Merchant.checkout(Gateway.ADYEN_AUTOMATIC);
        checkout.putObject("provider_options").put("countryCode", "NL");
        String session = call(202, "post", "/v1/payments", checkout).path("id").asText();
        call(201, "post", "/v1/payments/" + session + "/cancel", "");
        call(201, "post", "/v1/payments/" + session + "/details", "{\"details\": {\"redirectResult\": \"x\"}}");
        shop.awaitWebhooks();
        soon().until(() ->
                !get("/v1/changes?limit=1000").findValues("withdrawn").isEmpty());
        call(400, "get", "/v1/changes?cursor=x", "");
        Stream.of("/v1/payments", "/v1/payments/" + id, "/v1/payments/" + id + "/history", "/v1/balances")
                .forEach(this::get);
        return id;
    }

    private void sourceRoutes() {
        call(200, "post", "/admin/sources/stripe/send?example=refund&times=2", "");
        call(200, "post", "/admin/sources/stripe/send", StripeEvents.paid("evt_unreadable", "pi_unreadable", -1));
        call(200, "post", "/admin/sources/stripe/explain", "{}");
        Http.post(semel.webhookPort(), "/webhooks/stripe", Map.of(), "{}");
        soon().until(() -> !get("/admin/sources").findParents("reason").isEmpty());
        Stream.of("pause", "resume", "skip")
                .forEach(action -> call(200, "post", "/admin/forwarding/stripe/" + action, ""));
        // As a restored dump looks to the forward role.
        semel.sql(sql -> sql.update("UPDATE handlers SET object_ids = 'of another database'"));
        soon().until(() ->
                !get("/admin/forwarding/recovery").findParents("send").isEmpty());
        call(200, "post", "/admin/forwarding/recovery?from=last-sent", "");
        semel.drain();
    }

    private void reconciliationRoutes() {
        Stream.of(AdyenRows.paid("1829000000000001", 1_000, AdyenRows.NOON))
                .forEach(event -> semel.deliver("adyen-manual", Gateway.ADYEN_MANUAL, event));
        semel.drain();
        Upload report = upload(AdyenRows.HEADER
                + AdyenRows.settled("1829000000000001", 1_000, AdyenRows.NOON)
                + AdyenRows.settled("LOST", 2_000, AdyenRows.NOON));
        String run =
                job("/admin/reconciliations", Json.text(Map.of("source", "adyen-manual", "files", List.of(report))));
        assertThat(get("/admin/reconciliations/" + run + "/discrepancies").path("data"))
                .isNotEmpty();
        get("/admin/reconciliations/" + run + "/sheet");
        get("/admin/reconciliations/" + run + "/sheet.csv");
        get("/admin/reconciliations/" + run + "/sheet.xlsx");
        Supplier<String> mistake = () -> Json.text(Map.of(
                "source",
                "adyen-manual",
                "files",
                List.of(upload(AdyenRows.HEADER + AdyenRows.settled("MISTAKE", 2_000, AdyenRows.NOON)))));
        job("/admin/reconciliations/dry-run", mistake.get());
        job("/admin/reconciliations/" + job("/admin/reconciliations", mistake.get()) + "/undo", "");
    }

    private void booksRoutes() {
        Upload report = upload(AdyenRows.HEADER + """
                Shop,,,2024-03-15 01:00:00,UTC,Levy,,,,,EUR,2.00,,,8
                Shop,,,2024-03-15 02:00:00,UTC,MerchantPayout,TX1XT,,,,EUR,5.00,,,8
                """);
        job("/admin/reconciliations", Json.text(Map.of("source", "adyen-manual", "files", List.of(report))));
        String payout =
                get("/admin/payouts?source=adyen-manual").at("/data/0/id").asText();
        assertThat(get("/admin/payouts/" + payout).path("lines")).hasSize(1);
        bankRoutes(payout);
        String levy =
                get("/admin/cases?kind=unrecognised_line").at("/data/0/id").asText();
        call(200, "post", "/admin/books/assign?account=FEES&reason=a+levy&case_id=" + levy, "");
        String balance = "?source=adyen-manual&currency=EUR";
        call(400, "post", "/admin/books/openings" + balance + "&balance=700&as_of=2024-02-29", "");
        call(200, "post", "/admin/books/openings" + balance + "&sub_account=Shop&balance=700&as_of=2024-02-29", "");
        assertThat(get("/admin/books/openings").path("data")).hasSize(1);
        assertThat(get("/admin/books/balances?as_of=2024-02-29").findValuesAsText("balance"))
                .containsExactly("700", "-700");
        call(200, "post", "/admin/books/openings/remove" + balance + "&sub_account=Shop", "");
        assertThat(get("/admin/books/statement?month=2024-03").path("differences"))
                .isNotEmpty();
        call(200, "post", "/admin/books/confirm" + balance + "&sub_account=Shop&month=2024-03&balance=0", "");
        get("/admin/books/statement.xlsx?month=2024-03&source=adyen-manual");
        assertThat(call(200, "post", "/admin/books/close?month=2024-03", "")
                        .path("closed")
                        .asBoolean())
                .isFalse();
        call(200, "post", "/admin/books/close?month=2024-03&reason=no+bank+statement", "");
        for (String format : List.of("csv", "xero", "quickbooks", "hledger", "json")) {
            get("/admin/books/export?month=2024-03&currency=EUR&format=" + format);
        }
        assertThat(get("/admin/books/months").path("data")).hasSize(1);
        call(200, "post", "/admin/books/reopen?month=2024-03&reason=it+has+come", "");
    }

    private void bankRoutes(String payout) {
        Upload statement = upload("Date,Text,Amount,Currency\n2024-03-18,TX1XT,4.50,EUR\n");
        String id = job("/admin/bank/imports", Json.text(Map.of("files", List.of(statement))));
        assertThat(get("/admin/cases?kind=payout_short").path("data")).hasSize(1);
        String pair = "?payout=" + payout + "&entry="
                + get("/admin/bank/entries?matched=true&from=2024-03-01")
                        .at("/data/0/id")
                        .asText();
        assertThat(call(200, "post", "/admin/bank/match" + pair + "&difference_to=FEES&reason=a+charge", "")
                        .at("/payout/state")
                        .asText())
                .isEqualTo("IN_BANK");
        call(200, "post", "/admin/bank/unmatch" + pair, "");
        assertThat(get("/admin/bank/imports").path("data")).hasSize(1);
        call(200, "post", "/admin/bank/imports/" + id + "/undo", "");
    }

    /** The requests are planted, because with approvals switched on every other route here would wait. */
    private void approvalRoutes() {
        var change = new BalanceChanges.SetOpening(
                new OpeningBalances.Key("stripe", "", LedgerAccount.RESERVE, Money.currency("EUR")),
                7,
                Instant.parse("2019-01-01T00:00:00Z"));
        var effect = new Effect(
                List.of(
                        new Effect.Moved("stripe", null, "OPENING", "EUR", BigInteger.valueOf(-7)),
                        new Effect.Moved("stripe", null, "RESERVE", "EUR", BigInteger.valueOf(7))),
                List.of());
        semel.sql(sql -> sql.update("""
                INSERT INTO approvals (id, kind, summary, request, state, asked_by, asked_at, expires_at, effect, worker)
                SELECT id, 'SET_OPENING', id, ?, 'PENDING', 'another', now(), now() + interval '1 hour', ?, '' FROM unnest(ARRAY['a', 'b']) id
                """, Json.text(change), Json.text(effect)));
        call(200, "post", "/admin/approvals/a/approve", "");
        call(200, "post", "/admin/approvals/b/reject?reason=no", "");
        assertThat(get("/admin/approvals").path("data")).hasSize(2);
        soon().until(() -> get("/admin/approvals/a").path("state").asText().equals("approved"));
    }

    private void repairRoutes(String payment) {
        Upload old = upload(
                "provider_id,created_at,currency,amount,captured,refunded,charged_back\npi_old,2019-11-03 14:20,EUR,50.00,50.00,0,0\n");
        job(
                "/admin/imports/" + job("/admin/imports", Json.text(Map.of("source", "stripe", "file", old))) + "/undo",
                "");
        job("/admin/replay?dry_run=true", "");
        job("/admin/journal/mend?dry_run=true", "");
        job("/admin/sources/stripe/backfill?since=1h&dry_run=true", "");
        job("/admin/cases/retry", "{\"all\": true, \"dry_run\": true}");
        job("/admin/cases/resolve", "{\"all\": true, \"reason\": \"a trial\", \"dry_run\": true}");
        call(200, "post", "/admin/jobs/" + job("/admin/verify", "") + "/cancel", "");
        call(200, "post", "/admin/payments/" + payment + "/refresh", "");
    }

    /** Clients that are not Java's: one generated from the description, kafkajs, and kcat for librdkafka. */
    @Test
    void otherLanguagesClientsWork(@TempDir Path folder) throws Exception {
        assumeTrue(isOnPath("npm") || "required".equals(System.getProperty("semel.npm")), "npm is not on the PATH");
        for (String name : List.of("package.json", "package-lock.json", "client.ts", "read-topic.js")) {
            Files.copy(Machine.ROOT.resolve("system-tests/src/test/typescript").resolve(name), folder.resolve(name));
        }
        Files.writeString(folder.resolve("openapi.json"), description.toString());
        run(folder, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline");
        run(folder, "npm", "run", "build");

        String sandbox = shop.sandbox().url().toString();
        assertThat(run(folder, "node", "client.js", "http://127.0.0.1:" + semel.apiPort(), API_KEY, TOKEN, sandbox))
                .containsSubsequence(
                        "PROCESSING true",
                        "typescript 5000",
                        "unreadable_event true",
                        "400 limit",
                        "checkout SUCCEEDED 2000",
                        "step SUCCEEDED 700",
                        "changes 500");

        shop.awaitWebhooks();
        assertOtherKafkaClientsRead(folder, Topics::changes);
        assertOtherKafkaClientsRead(folder, Topics::clean);
    }

    private static void assertOtherKafkaClientsRead(Path folder, Function<Topics, String> which) {
        String broker = Servers.shared().kafka().replaceFirst(".*//", "");
        String topic = which.apply(semel.cluster().topics());
        // Again if the topic has grown meanwhile.
        soon().untilAsserted(() -> {
            List<String> records = semel.records(which).stream()
                    .map(record -> Envelope.get(record.headers(), "ce_id") + " " + record.value().length)
                    .toList();
            assertThat(run(folder, "node", "read-topic.js", broker, topic, "" + records.size()))
                    .isNotEmpty()
                    .containsAll(records);
            if (isOnPath("kcat") || "required".equals(System.getProperty("semel.kcat"))) {
                assertThat(run(folder, "kcat", "-C", "-b", broker, "-t", topic, "-e", "-q", "-f", "%h %S\\n"))
                        .map(line -> line.replaceFirst(".*ce_id=([^,]*),.* ", "$1 "))
                        .containsExactlyInAnyOrderElementsOf(records);
            }
        });
    }

    private static boolean isOnPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(bin -> Files.isExecutable(Path.of(bin, program)));
    }

    private static List<String> run(Path folder, String... command) throws Exception {
        Path output = Files.createTempFile(folder, "output", ".txt");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        if (!process.waitFor(3, TimeUnit.MINUTES)) {
            process.destroyForcibly();
        }
        assertThat(process.waitFor()).as(Files.readString(output)).isZero();
        return Files.readAllLines(output);
    }

    private Upload upload(String content) {
        String id = UUID.randomUUID().toString().replace("-", "");
        return new Upload(
                id,
                "file.csv",
                call(200, "post", "/admin/uploads/" + id, content).path("bytes").asLong());
    }

    /** Starts a job, checks its result against the schema of the route that started it, and answers with its ID. */
    private String job(String target, String body) {
        String id = call(202, "post", target, body).path("id").asText();
        JsonNode ended = soon().until(
                        () -> get("/admin/jobs/" + id),
                        job -> !job.path("state").asText().equals("running"));
        assertThat(ended.path("state").asText()).as(ended.toString()).isEqualTo("done");
        assertFits(ended, routeOf("post", target).details().at("/responses/202/content/application~1json/schema"));
        return id;
    }

    private JsonNode get(String target) {
        return call(200, "get", target, "");
    }

    private JsonNode call(int status, String method, String target, Object body) {
        Route route = routeOf(method, target);
        Http.Answer answer = send(method, target, target.startsWith("/v1") ? API_KEY : TOKEN, body.toString());
        assertThat(answer.status()).as("%s: %s", target, answer.body()).isEqualTo(status);
        JsonNode responses = route.details().path("responses");
        String type = answer.header("Content-Type").replaceFirst(";.*", "");
        JsonNode schema = responses
                .path(status < 400 || responses.has("" + status) ? "" + status : "default")
                .path("content")
                .path(type)
                .path("schema");
        JsonNode content = type.endsWith("json") ? answer.json() : Json.tree(answer.body());
        assertThat(schema)
                .as("the schema of %s for %d %s", target, status, type)
                .isNotEmpty();
        assertFits(content, schema);
        if (status < 400) {
            called.add(method + " " + route.path());
            assertThat(route.details().path("parameters").findValuesAsText("name"))
                    .containsAll(new QueryStringDecoder(target).parameters().keySet());
            JsonNode request = route.details().at("/requestBody/content/application~1json/schema");
            if (!request.isMissingNode() && !body.toString().isEmpty()) {
                assertFits(Json.read(body.toString(), JsonNode.class), request);
            }
        }
        return content;
    }

    private static void assertFits(JsonNode value, JsonNode schema) {
        ObjectNode whole = schema.<ObjectNode>deepCopy().set("components", strict.path("components"));
        assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                        .getSchema(whole)
                        .validate(value))
                .as("%s", value)
                .isEmpty();
    }

    private static Http.Answer send(String method, String target, String bearer, String body) {
        Map<String, String> headers = Map.of("Authorization", "Bearer " + bearer, "Idempotency-Key", fresh());
        return method.equals("get")
                ? Http.get(semel.apiPort(), target, headers)
                : Http.post(semel.apiPort(), target, headers, body);
    }

    private static Route routeOf(String method, String target) {
        return routes().stream()
                .filter(route -> route.method().equals(method)
                        && target.matches(route.path().replaceAll("\\{\\w+}", "[^/]+") + "(\\?.*)?"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(target + " is not described"));
    }

    private static List<Route> routes() {
        return description
                .path("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method -> new Route(method.getKey(), path.getKey(), method.getValue())))
                .toList();
    }
}
