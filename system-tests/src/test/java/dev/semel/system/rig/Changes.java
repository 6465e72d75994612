package dev.semel.system.rig;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a downstream service reads on the changes topic. */
public final class Changes {
    private Changes() {}

    public static List<JsonNode> read(Deployment semel, Function<Topics, String> topic) {
        return semel.records(topic).stream()
                .map(record -> Json.read(record.value(), JsonNode.class))
                .toList();
    }

    /** Each payment's versions only rise, and its last change is the payment as the API shows it. */
    public static void assertInStep(Deployment semel) {
        soon().pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            Map<String, JsonNode> last = new HashMap<>();
            for (JsonNode change : read(semel, Topics::changes)) {
                JsonNode before = last.put(change.at("/payment/id").asText(), change.path("payment"));
                assertThat(change.path("version").asLong())
                        .as(change.toString())
                        .isGreaterThan(
                                before == null ? 0 : before.path("version").asLong());
            }
            assertThat(semel.all("/v1/payments?limit=500"))
                    .isNotEmpty()
                    .allSatisfy(payment ->
                            assertThat(last.get(payment.path("id").asText())).isEqualTo(payment));
        });
    }
}
