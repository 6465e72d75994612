package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.providers.source.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SignatureVectorsTest {
    /** Their own tests check a signature that another program made. */
    private static final Set<String> WITHOUT_PUBLIC_VECTOR = Set.of("hmac", "checkout", "mollie", "paypal");

    @TestFactory
    List<DynamicTest> everyVectorGivesItsResult() throws IOException {
        JsonNode vectors = Json.read(
                        Files.readAllBytes(Samples.webhooks().resolve("signature-vectors.json")), JsonNode.class)
                .path("vectors");
        assertThat(Providers.names())
                .filteredOn(name -> !WITHOUT_PUBLIC_VECTOR.contains(name))
                .isSubsetOf(vectors.findValuesAsText("provider"));
        return vectors.valueStream()
                .map(vector -> dynamicTest(
                        vector.path("id").asText(),
                        () -> check(
                                vector,
                                (vector.hasNonNull("url") ? ", url: " + vector.get("url") : "")
                                        + (vector.path("provider").asText().equals("adyen")
                                                ? ", capture: manual"
                                                : ""))))
                .toList();
    }

    private static void check(JsonNode vector, String settings) {
        String tolerance =
                vector.hasNonNull("toleranceSeconds") ? ", tolerance: " + vector.get("toleranceSeconds") + "s" : "";
        Endpoint endpoint = Endpoint.of("provider: %s, mode: test, secrets: %s%s%s"
                .formatted(vector.get("provider"), vector.get("secret"), tolerance, settings));
        Map<String, String> headers = new HashMap<>();
        vector.path("headers")
                .properties()
                .forEach(
                        header -> headers.put(header.getKey(), header.getValue().asText()));
        Request request = new Request(headers, vector.get("body").asText().getBytes(UTF_8));
        Instant now = vector.hasNonNull("now")
                ? Instant.ofEpochSecond(vector.get("now").asLong())
                : NOW;

        assertThat(endpoint.source().adapter().admit(request, now))
                .isInstanceOf(vector.get("valid").asBoolean() ? Admission.Authentic.class : Admission.Refused.class);
    }
}
