package dev.semel.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Semel as its clients see it over HTTP, whether it runs in the test's JVM or as a process. */
public interface Installation {
    String SECRET = "A1B2C3D4".repeat(8);
    String API_KEY = "key-of-the-shop-0123456789";
    String OTHER_API_KEY = "key-of-the-rival-0123456789";
    String TOKEN = "token-of-the-operator-0123456789";

    int webhookPort();

    int apiPort();

    /** Waits until every acknowledged delivery has reached the ledger, where a pipeline lies between the two. */
    default void drain() {}

    static String sourceOf(Gateway gateway) {
        return gateway.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    default Http.Answer deliver(String source, Gateway gateway, String body) {
        SignedRequest signed = Signer.sign(gateway, SECRET, new Webhook("", body), Instant.now());
        return Http.post(webhookPort(), "/webhooks/" + source, signed.headers(), signed.body());
    }

    default Http.Answer deliver(Gateway gateway, Webhook webhook) {
        return deliver(sourceOf(gateway), gateway, webhook.body());
    }

    default Http.Answer get(String path, String bearer) {
        return Http.get(apiPort(), path, Map.of("Authorization", "Bearer " + bearer));
    }

    /** As the shop under /v1, and otherwise as the operator. */
    default JsonNode get(String path) {
        Http.Answer answer = get(path, path.startsWith("/v1") ? API_KEY : TOKEN);
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return answer.json();
    }

    /** Every item of a list, through all of its pages. */
    default List<JsonNode> all(String path) {
        List<JsonNode> items = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = get(path + (path.contains("?") ? "&" : "?") + "cursor=" + cursor);
            page.path("data").forEach(items::add);
            cursor = page.path("next_cursor").textValue();
        } while (cursor != null);
        return items;
    }

    default JsonNode payment(String providerId) {
        List<JsonNode> found = all("/v1/payments?provider_id=" + providerId);
        assertThat(found).as(providerId).hasSize(1);
        return found.get(0);
    }

    default JsonNode history(String providerId) {
        return get("/v1/payments/" + payment(providerId).path("id").asText() + "/history");
    }
}
