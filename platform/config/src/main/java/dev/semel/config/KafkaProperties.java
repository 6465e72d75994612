package dev.semel.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the properties for Kafka's clients. Any may be given, except those on which a guarantee rests. */
final class KafkaProperties {
    private static final Pattern CLIENT_PREFIX = Pattern.compile("^((main\\.|restore\\.)?consumer|producer|admin)\\.");

    private static final Set<String> CHOSEN_PER_ROLE = Set.of(
            "group.id", "group.instance.id", "transactional.id", "application.id", "state.dir", "partitioner.class");

    private static final Map<String, String> FIXED = Map.of(
            "acks", "all",
            "enable.idempotence", "true",
            "isolation.level", "read_committed",
            "enable.auto.commit", "false",
            "auto.offset.reset", "none",
            "processing.guarantee", "exactly_once_v2",
            "partitioner.ignore.keys", "false",
            "group.protocol", "classic");

    private KafkaProperties() {}

    static Map<String, Secret> read(Section section) {
        section.required("bootstrap.servers", Values::text);
        Map<String, Secret> properties = new LinkedHashMap<>();
        for (String name : section.names()) {
            section.required(name, value -> allowed(CLIENT_PREFIX.matcher(name).replaceFirst(""), value))
                    .ifPresent(value -> properties.put(name, value));
        }
        return properties;
    }

    private static Secret allowed(String property, String value) {
        if (CHOSEN_PER_ROLE.contains(property)) {
            throw new IllegalArgumentException("is chosen by Semel for each role; remove it");
        }
        String fixed = FIXED.get(property);
        if (fixed != null && !fixed.equalsIgnoreCase(value)) {
            throw new IllegalArgumentException("can only be " + fixed + ", which Semel relies on; remove it");
        }

        return new Secret(value);
    }
}
