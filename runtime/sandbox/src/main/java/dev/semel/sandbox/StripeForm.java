package dev.semel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Form-encoded parameters with Stripe's brackets, such as metadata[order_id] and expand[0]. */
final class StripeForm {
    private static final long LARGEST_AMOUNT = 99_999_999;

    private final Map<String, List<String>> values = new TreeMap<>();

    StripeForm(String encoded) {
        for (String pair : encoded.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] sides = pair.split("=", 2);
                values.computeIfAbsent(decode(sides[0]), name -> new ArrayList<>())
                        .add(sides.length == 2 ? decode(sides[1]) : "");
            }
        }
    }

    /** The same for any order and spelling of the same parameters. */
    String canonical() {
        ObjectNode all = SandboxJson.object();
        values.forEach((name, list) -> list.forEach(all.withArrayProperty(name)::add));
        return all.toString();
    }

    void allowOnly(Set<String> names) {
        for (String name : values.keySet()) {
            String root = name.split("\\[", 2)[0];
            if (!root.equals("expand") && !names.contains(root)) {
                throw StripeErrors.badParameter(
                        root, "parameter_unknown", "The sandbox does not know the parameter " + root + " here.");
            }
        }
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name))
                .map(list -> list.get(list.size() - 1))
                .filter(value -> !value.isEmpty());
    }

    String required(String name) {
        return text(name).orElseThrow(() -> missing(name));
    }

    Optional<String> oneOf(String name, String... choices) {
        Optional<String> value = text(name);
        if (value.isPresent() && !List.of(choices).contains(value.get())) {
            throw StripeErrors.badParameter(
                    name, null, "%s must be one of %s.".formatted(name, String.join(", ", choices)));
        }
        return value;
    }

    boolean flag(String name, boolean otherwise) {
        return oneOf(name, "true", "false").map(Boolean::parseBoolean).orElse(otherwise);
    }

    Optional<Long> integer(String name, long least, long most) {
        return text(name).map(value -> {
            if (!value.matches("-?\\d{1,18}") || Long.parseLong(value) < least || Long.parseLong(value) > most) {
                throw StripeErrors.badParameter(
                        name,
                        "parameter_invalid_integer",
                        "%s must be an integer from %d to %d.".formatted(name, least, most));
            }
            return Long.parseLong(value);
        });
    }

    Optional<Long> amount(String name, String currency) {
        long step = GatewayUnits.of(Gateway.STRIPE, currency).step();
        Optional<Long> amount = integer(name, 1, LARGEST_AMOUNT);
        if (amount.isPresent() && amount.get() % step != 0) {
            throw StripeErrors.badParameter(
                    name, null, "Amounts in %s must be multiples of %d.".formatted(currency, step));
        }
        return amount;
    }

    List<String> list(String name) {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(name + "["))
                .flatMap(entry -> entry.getValue().stream())
                .toList();
    }

    Map<String, String> metadata() {
        Map<String, String> metadata = new TreeMap<>();
        for (String name : values.keySet()) {
            if (name.startsWith("metadata[") && name.endsWith("]")) {
                text(name)
                        .ifPresent(
                                value -> metadata.put(name.substring("metadata[".length(), name.length() - 1), value));
            }
        }
        if (metadata.size() > 50
                || metadata.entrySet().stream()
                        .anyMatch(entry ->
                                entry.getKey().length() > 40 || entry.getValue().length() > 500)) {
            throw StripeErrors.badParameter(
                    "metadata", null, "Metadata allows 50 keys of 40 characters, with values of 500.");
        }
        return metadata;
    }

    static Rejection missing(String name) {
        return StripeErrors.badParameter(name, "parameter_missing", "The parameter " + name + " is required.");
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw StripeErrors.rejection(400, null, "The parameters are not properly form-encoded.");
        }
    }
}
