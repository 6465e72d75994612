package dev.semel.server;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.Tokens;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A configuration in which the sandbox plays the provider for test-mode Stripe and Adyen sources that have no API of their own. */
public record SandboxedConfiguration(Configuration configuration, Sandbox sandbox, Map<String, Gateway> gateways) {
    /** The file must have been read without errors. */
    public static SandboxedConfiguration start(Path file, DataFolder folder, Lifecycle lifecycle) {
        try {
            Sandbox sandbox = lifecycle.add(Sandbox.builder().start());
            String secret = Tokens.random(32);
            Node root = new Yaml().compose(new StringReader(Files.readString(file)));
            Map<String, Gateway> gateways = new LinkedHashMap<>();
            for (NodeTuple source : ((MappingNode) value(root, "sources").orElseThrow()).getValue()) {
                MappingNode settings = (MappingNode) source.getValueNode();
                // A simulated account has one webhook endpoint, so it serves one source.
                gatewayFor(settings)
                        .filter(gateway -> !gateways.containsValue(gateway))
                        .ifPresent(gateway -> {
                            gateways.put(((ScalarNode) source.getKeyNode()).getValue(), gateway);
                            String url = sandbox.url().toString();
                            connect(
                                    settings,
                                    Map.of("key", sandbox.apiKey(gateway), "url", url, "timeout", "10s"),
                                    secret);
                        });
            }
            if (gateways.isEmpty()) {
                throw new BadInputException(file
                        + " has no source for the sandbox: it needs a stripe or adyen one in test mode, without api");
            }
            StringWriter text = new StringWriter();
            new Yaml().serialize(root, text);
            Files.deleteIfExists(folder.path().resolve("sandbox.yaml"));
            Configuration configuration = Configuration.read(
                    folder.file("sandbox.yaml", () -> "# Written at each start of semel up --sandbox.\n" + text));
            URI webhooks = configuration.settings().webhooks().localUrl();
            gateways.forEach((name, gateway) ->
                    sandbox.webhooks().sendTo(gateway, webhooks.resolve("/webhooks/" + name), secret));
            return new SandboxedConfiguration(configuration, sandbox, gateways);
        } catch (IOException e) {
            throw new OperatorException("Cannot start the sandbox: " + e, e);
        }
    }

    private static Optional<Gateway> gatewayFor(MappingNode source) {
        if (!text(source, "mode").equals("test")
                || value(source, "api").isPresent()
                || value(source, "basic-auth").isPresent()) {
            return Optional.empty();
        }
        return switch (text(source, "provider")) {
            case "stripe" -> Optional.of(Gateway.STRIPE);
            case "adyen" ->
                Optional.of(text(source, "capture").equals("manual") ? Gateway.ADYEN_MANUAL : Gateway.ADYEN_AUTOMATIC);
            default -> Optional.empty();
        };
    }

    private static void connect(MappingNode source, Map<String, String> api, String secret) {
        Yaml yaml = new Yaml();
        Node given = value(source, "secrets").orElseThrow();
        List<Node> secrets = new ArrayList<>(given instanceof SequenceNode list ? list.getValue() : List.of(given));
        secrets.add(yaml.represent(secret));
        source.getValue().removeIf(entry -> entry.getValueNode().equals(given));
        source.getValue()
                .add(new NodeTuple(
                        yaml.represent("secrets"), new SequenceNode(Tag.SEQ, secrets, DumperOptions.FlowStyle.FLOW)));
        source.getValue().add(new NodeTuple(yaml.represent("api"), yaml.represent(new TreeMap<>(api))));
    }

    private static String text(Node mapping, String key) {
        return value(mapping, key)
                .map(node ->
                        node instanceof ScalarNode scalar ? scalar.getValue().toLowerCase(Locale.ROOT) : "")
                .orElse("");
    }

    private static Optional<Node> value(Node mapping, String key) {
        return ((MappingNode) mapping)
                .getValue().stream()
                        .filter(entry ->
                                ((ScalarNode) entry.getKeyNode()).getValue().equals(key))
                        .map(NodeTuple::getValueNode)
                        .findFirst();
    }
}
