package dev.semel.config;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Who may call the private port: operators by token, merchants by API key.
 *
 * @param readOnly the operators who may look and change nothing
 */
public record Credentials(Map<String, Secret> operators, Set<String> readOnly, Map<String, List<Secret>> merchants) {
    private static final int SHORTEST_TOKEN = 16;

    static Credentials read(Section operatorSection, Section merchantSection) {
        Set<String> taken = new HashSet<>();
        Function<String, Secret> token = value -> {
            if (value.length() < SHORTEST_TOKEN) {
                throw new IllegalArgumentException("must be at least " + SHORTEST_TOKEN + " characters long");
            }
            if (!taken.add(value)) {
                throw new IllegalArgumentException("is also used elsewhere; each key and token must be its own");
            }
            return Values.token(value);
        };
        Map<String, Secret> operators = new LinkedHashMap<>();
        Set<String> readOnly = new HashSet<>();
        for (String name : operatorSection.names()) {
            if (operatorSection.holdsKeys(name)) {
                Section operator = operatorSection.section(name);
                operator.required("token", token).ifPresent(secret -> operators.put(name, secret));
                if (operator.optional("read-only", Values::flag).orElse(false)) {
                    readOnly.add(name);
                }
            } else {
                operatorSection.required(name, token).ifPresent(secret -> operators.put(name, secret));
            }
        }
        Map<String, List<Secret>> merchants = new LinkedHashMap<>();
        for (String name : merchantSection.names()) {
            Section merchant = merchantSection.section(name);
            merchants.put(name, merchant.has("api-keys") ? merchant.list("api-keys", token) : List.of());
        }
        return new Credentials(operators, readOnly, merchants);
    }

    public Optional<String> operatorWith(String token) {
        return operators.entrySet().stream()
                .filter(operator -> operator.getValue().matches(token))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    public Optional<String> merchantWith(String apiKey) {
        return merchants.entrySet().stream()
                .filter(merchant -> merchant.getValue().stream().anyMatch(key -> key.matches(apiKey)))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    public Credentials withOperator(String name, Secret token) {
        Map<String, Secret> all = new LinkedHashMap<>(operators);
        all.put(name, token);
        Set<String> others = new HashSet<>(readOnly);
        others.remove(name);
        return new Credentials(all, others, merchants);
    }
}
