package dev.semel.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One mapping of the configuration file. A bad value is reported and reading goes on; a key that nobody asks for is
 * reported at the end. A parser refuses a value by throwing {@link IllegalArgumentException} with the rest of a
 * sentence that begins with the key.
 */
public final class Section {
    private final ConfigFile file;
    private final List<String> keys;
    private final String path;
    private final int line;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
    private final Set<String> asked = new TreeSet<>();
    private final Map<String, Section> children = new HashMap<>();

    Section(ConfigFile file, List<String> keys, @Nullable MappingNode node, int line) {
        this.file = file;
        this.keys = keys;
        this.path = keys.stream().map(key -> key + ".").collect(Collectors.joining());
        this.line = line;
        for (NodeTuple entry : node == null ? List.<NodeTuple>of() : node.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                file.report(lineOf(entry.getKeyNode()), "a key must be plain text");
            } else if (key.isPlain() && key.getValue().matches("[^\\d].*[:=].*")) {
                // Without a space after the colon, the value becomes part of the key. It may be a secret, so it is not
                // quoted.
                file.report(
                        lineOf(key),
                        path + key.getValue().replaceFirst("[:=].*", "") + " needs a space after its colon");
            } else if (entries.put(key.getValue(), entry) != null) {
                file.report(lineOf(key), path + key.getValue() + " is given twice");
            }
        }
    }

    /** All keys, for a mapping whose keys are names that the user chose. */
    public List<String> names() {
        asked.addAll(entries.keySet());
        return List.copyOf(entries.keySet());
    }

    public boolean has(String key) {
        return node(key) != null;
    }

    /** Whether the key is written down, even without a value. */
    public boolean isNamed(String key) {
        asked.add(key);
        return entries.containsKey(key);
    }

    /** For a key that takes either a single value or a mapping. */
    public boolean holdsKeys(String key) {
        return node(key) instanceof MappingNode;
    }

    /** The same object each time, so that several modules can each read their own keys in it. */
    public Section section(String key) {
        return children.computeIfAbsent(key, this::child);
    }

    private Section child(String key) {
        Node node = node(key);
        if (node != null && !(node instanceof MappingNode)) {
            report(key, "must hold keys and values");
        }
        return file.section(keysTo(key), node instanceof MappingNode mapping ? mapping : null, lineOf(key));
    }

    public <T> Optional<T> optional(String key, Function<String, T> parser) {
        Node node = node(key);
        return node == null ? Optional.empty() : parse(key, node, parser);
    }

    public <T> Optional<T> required(String key, Function<String, T> parser) {
        if (!has(key)) {
            report(key, "is missing");
        }
        return optional(key, parser);
    }

    /** At least one value; a single one needs no brackets. */
    public <T> List<T> list(String key, Function<String, T> parser) {
        return items(key).stream()
                .flatMap(item -> parse(key, item, parser).stream())
                .toList();
    }

    /** A list whose items are single values or mappings. An item without a usable value is empty, and keeps its place. */
    public <T> List<Optional<T>> list(String key, Function<String, T> parser, Function<Section, Optional<T>> reader) {
        List<Optional<T>> values = new ArrayList<>();
        for (Node item : items(key)) {
            List<String> place = new ArrayList<>(keysTo(key));
            place.add(Integer.toString(values.size() + 1));
            values.add(
                    item instanceof MappingNode mapping
                            ? reader.apply(file.section(place, mapping, lineOf(item)))
                            : parse(key, item, parser));
        }
        return values;
    }

    /** A digest of each value that was read so far under this section, by its full key, to tell what an edit changed. */
    public Map<String, String> digests() {
        return file.digestsUnder(path);
    }

    private List<Node> items(String key) {
        Node node = node(key);
        List<Node> items = node instanceof SequenceNode sequence
                ? sequence.getValue()
                : Stream.ofNullable(node).toList();
        if (items.isEmpty()) {
            report(key, "needs at least one value");
        }
        return items;
    }

    private List<String> keysTo(String key) {
        return Stream.concat(keys.stream(), Stream.of(key)).toList();
    }

    public void report(String key, String problem) {
        file.report(lineOf(key), path + (couldBeASecret(key) ? "(a word without a value)" : key) + " " + problem);
    }

    /** A value whose key was left out, as in {@code {TOKEN, role: finance}}, reads as a key without a value. */
    private boolean couldBeASecret(String key) {
        NodeTuple entry = entries.get(key);
        return entry != null
                && entry.getValueNode().getTag().equals(Tag.NULL)
                && key.length() >= 16
                && !key.matches("[a-z]+(-[a-z]+)+");
    }

    void reportUnknownKeys() {
        for (String key : entries.keySet()) {
            if (!asked.contains(key)) {
                report(key, "is not a setting; the keys here are " + String.join(", ", asked));
            }
        }
    }

    private <T> Optional<T> parse(String key, Node node, Function<String, T> parser) {
        if (!(node instanceof ScalarNode scalar)) {
            report(key, "must be a single value");
            return Optional.empty();
        }
        try {
            return file.expand(scalar.getValue(), keysTo(key), lineOf(node)).map(parser);
        } catch (IllegalArgumentException e) {
            file.report(lineOf(node), path + key + " " + e.getMessage());
            return Optional.empty();
        }
    }

    private @Nullable Node node(String key) {
        asked.add(key);
        NodeTuple entry = entries.get(key);
        return entry == null || entry.getValueNode().getTag().equals(Tag.NULL) ? null : entry.getValueNode();
    }

    private int lineOf(String key) {
        NodeTuple entry = entries.get(key);
        return entry == null ? line : lineOf(entry.getKeyNode());
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
