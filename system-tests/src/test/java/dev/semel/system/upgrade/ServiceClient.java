package dev.semel.system.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;

/** The configuration that both versions run with, and HTTP calls to whichever of them is running. */
final class ServiceClient {
    private static final String OPERATOR_TOKEN = "operator-token-for-the-test";
    private static final String MERCHANT_KEY = "merchant-key-for-the-test";
    private static final String SECRET = HexFormat.of().formatHex("the webhooks' secret of the test".getBytes(UTF_8));

    private final int webhookPort = Machine.freePort();
    private final int apiPort = Machine.freePort();

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(250));
    }

    String configuration(StripeAndShop outside) {
        return """
                listen: {webhooks: "127.0.0.1:%1$d", api: "127.0.0.1:%2$d"}
                embedded: {kafka-port: %3$d, database-port: %4$d}
                cases: {grace: 1s}
                operators: {admin: "%5$s"}
                merchants:
                  shop: {api-keys: ["%6$s"]}
                sources:
                  stripe:
                    merchant: shop
                    provider: stripe
                    mode: test
                    secrets: ["%7$s"]
                    api: {key: "%9$s", url: "%8$s"}
                    forward: {url: "%8$s/handler", secret: whsec_handler, from: beginning, retry-for: 1s}
                  adyen:
                    merchant: shop
                    provider: adyen
                    mode: test
                    capture: manual
                    secrets: ["%7$s"]
                """.formatted(
                        webhookPort,
                        apiPort,
                        Machine.freePort(),
                        Machine.freePort(),
                        OPERATOR_TOKEN,
                        MERCHANT_KEY,
                        SECRET,
                        outside.url(),
                        outside.stripe().apiKey(Gateway.STRIPE));
    }

    Http.Answer get(String path) {
        return Http.get(apiPort, path, credentialsFor(path));
    }

    Http.Answer post(String path, String body) {
        return Http.post(apiPort, path, credentialsFor(path), body);
    }

    Http.Answer write(String path, String idempotencyKey, String body) {
        return Http.post(
                apiPort,
                path,
                Map.of("Authorization", "Bearer " + MERCHANT_KEY, "Idempotency-Key", idempotencyKey),
                body);
    }

    private static Map<String, String> credentialsFor(String path) {
        return Map.of("Authorization", "Bearer " + (path.startsWith("/v1") ? MERCHANT_KEY : OPERATOR_TOKEN));
    }

    JsonNode read(String path) {
        Http.Answer answer = get(path);
        assertThat(answer.status()).as("%s: %s", path, answer.body()).isEqualTo(200);
        return answer.json();
    }

    /** One field of each item of a list. */
    List<String> each(String path, String field) {
        return read(path)
                .path("data")
                .valueStream()
                .map(item -> item.path(field).asText())
                .toList();
    }

    JsonNode payment(String anyId) {
        return read("/admin/payments?any_id=" + anyId).at("/data/0");
    }

    /** The ID of the only open case of a kind. */
    String openCase(String kind) {
        List<String> ids = each("/admin/cases?state=open&kind=" + kind, "id");
        assertThat(ids).as("open cases of kind " + kind).hasSize(1);
        return ids.get(0);
    }

    JsonNode handler() {
        return read("/admin/forwarding").at("/data/0");
    }

    /** Posts, and where that starts a job, answers with the job as it ended. */
    JsonNode perform(String path, String body) {
        Http.Answer answer = post(path, body);
        assertThat(answer.status()).as("%s: %s", path, answer.body()).isIn(200, 202);
        return answer.status() == 200
                ? answer.json()
                : awaitJob(answer.json().path("id").asText());
    }

    JsonNode awaitJob(String id) {
        String job = "/admin/jobs/" + id;
        JsonNode ended = patiently()
                .until(() -> read(job), now -> !now.path("state").asText().equals("running"));
        assertThat(ended.path("state").asText()).as("%s", ended).isEqualTo("done");
        return ended;
    }

    /** Uploads an ASCII file, and answers with the JSON that names it in a request. */
    String upload(String name, String content) {
        String id = UUID.randomUUID().toString().replace("-", "");
        assertThat(perform("/admin/uploads/" + id + "?piece=0", content)
                        .path("bytes")
                        .asInt())
                .isEqualTo(content.length());
        return "{\"id\": \"%s\", \"name\": \"%s\", \"bytes\": %d}".formatted(id, name, content.length());
    }

    /** The source is the one whose provider writes such bodies. */
    void deliver(String body) {
        boolean isAdyen = body.contains("notificationItems");
        SignedRequest signed = sign(isAdyen ? Gateway.ADYEN_MANUAL : Gateway.STRIPE, body);
        assertThat(Http.post(
                                webhookPort,
                                isAdyen ? "/webhooks/adyen" : "/webhooks/stripe",
                                signed.headers(),
                                signed.body())
                        .status())
                .as(body)
                .isEqualTo(200);
    }

    /** Sends an unsigned request, and waits until the status shows it. */
    void getARequestRefused() {
        Instant sent = Instant.now();
        assertThat(Http.post(webhookPort, "/webhooks/stripe", Map.of(), "{}").status())
                .isEqualTo(401);
        patiently()
                .until(() -> read("/admin/status")
                        .at("/sources/0/recent_refusals")
                        .valueStream()
                        .anyMatch(refusal ->
                                Instant.parse(refusal.path("at").asText()).isAfter(sent)));
    }

    private static SignedRequest sign(Gateway gateway, String body) {
        return Signer.sign(gateway, SECRET, new Webhook("", body), Instant.now());
    }
}
