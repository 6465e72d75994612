package dev.semel.providers.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.operation.Instruction;
import dev.semel.providers.UnsupportedException;
import dev.semel.providers.support.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The provider's own fields in a request, which pass through unless they would change what Semel keeps track of. */
public final class ProviderOptions {

    private static final String FIELD = "provider_options";

    /** Why a field is refused, as the end of a sentence. */
    public enum Reason {
        AMOUNT("would change the amount or the currency"),
        REFERENCE("would change a reference by which Semel finds the payment"),
        CAPTURE("would change how the payment is confirmed or captured"),
        OWN_FIELD("is set by a field of Semel's own request"),
        CARD_DATA("would carry card or bank data, which Semel must not handle");

        private final String text;

        Reason(String text) {
            this.text = text;
        }
    }

    private record Rule(String path, Reason reason) {
        /** A path that begins with a star stands for that name at any depth. */
        boolean covers(String field) {
            String wanted = path.toLowerCase(Locale.ROOT);
            return wanted.startsWith("*.")
                    ? ("." + field).endsWith(wanted.substring(1))
                    : field.equals(wanted) || field.startsWith(wanted + ".");
        }
    }

    private final List<Rule> rules = new ArrayList<>();

    /** Takes paths with dots, separated by white space. They match in any letter case. */
    public ProviderOptions refusing(Reason reason, String paths) {
        Stream.of(paths.strip().split("\\s+")).forEach(path -> rules.add(new Rule(path, reason)));
        return this;
    }

    /** For a path that a setting gives, and that may hold spaces. */
    public ProviderOptions refusingPath(Reason reason, String path) {
        rules.add(new Rule(path, reason));
        return this;
    }

    /** The instruction's options. Throws {@link UnsupportedException} for a field that is refused. */
    public ObjectNode of(Instruction instruction) {
        if (instruction.options() == null) {
            return Json.object();
        }
        ObjectNode options = Fields.parse(instruction.options().getBytes(UTF_8)).copy();
        check("", options);
        return options;
    }

    private void check(String parent, JsonNode node) {
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            String written = parent + field.getKey().strip();
            String path = written.toLowerCase(Locale.ROOT);
            // In a form, brackets would name another field than the one that is checked here.
            if (field.getKey().isBlank()
                    || field.getKey().contains("[")
                    || field.getKey().contains("]")) {
                throw new UnsupportedException(
                        FIELD, "has a name that is empty or holds a bracket. Nest objects and lists as JSON");
            }
            for (Rule rule : rules) {
                if (rule.covers(path)) {
                    throw refusal(rule.path().startsWith("*.") ? written : rule.path(), rule.reason().text);
                }
                if (!field.getValue().isObject()
                        && rule.path().toLowerCase(Locale.ROOT).startsWith(path + ".")) {
                    throw refusal(rule.path().substring(0, path.length()), "must be an object");
                }
            }
            check(written + ".", field.getValue());
        }
        if (node.isArray()) {
            node.forEach(item -> check(parent, item));
        }
    }

    private static UnsupportedException refusal(String path, String why) {
        return new UnsupportedException(FIELD + "." + path, why);
    }
}
