package dev.semel.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.config.ConfigFile;
import dev.semel.config.Section;
import dev.semel.config.Settings;
import dev.semel.config.TopicSettings;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** A configuration with two merchants and a source for each of the sandbox's gateways, to be changed by a test. */
public final class TestConfig {
    private final ObjectNode tree = Json.object();

    public TestConfig() {
        section("/operators").put("oncall", Installation.TOKEN);
        section("/merchants/shop").put("api-keys", Installation.API_KEY);
        section("/merchants/rival").put("api-keys", Installation.OTHER_API_KEY);
        section("/topics").put("prefix", "test" + UUID.randomUUID().toString().substring(0, 8));
        source("stripe", "shop", "stripe");
        source("adyen-manual", "shop", "adyen").put("capture", "manual");
        source("adyen-automatic", "shop", "adyen").put("capture", "automatic");
        source("rival-stripe", "rival", "stripe");
    }

    /** The part at a JSON pointer, which is created if it is missing. */
    public ObjectNode section(String pointer) {
        return tree.withObject(pointer);
    }

    public ObjectNode source(String name, String merchant, String provider) {
        return section("/sources/" + name)
                .put("merchant", merchant)
                .put("provider", provider)
                .put("mode", "test")
                .put("secrets", Installation.SECRET);
    }

    public TopicSettings topics() {
        String topics = Json.object().set("topics", section("/topics")).toPrettyString();
        return ConfigFile.parse("test", topics, Map.of(), Settings::read).topics();
    }

    /** Reads it as Semel does, so the reader must know every key that is set. */
    public <T> T read(Function<Section, T> reader) {
        return ConfigFile.parse("test", tree.toPrettyString(), Map.of(), reader);
    }
}
