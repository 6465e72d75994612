package dev.semel.config;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Who may call the private port: operators by token or by single sign-on, merchants by API key. */
public record Credentials(
        Map<String, OperatorToken> operators, Map<String, List<ApiKey>> merchants, Optional<SignOnSettings> signOn) {
    /** The operator whose token lies in the data folder of {@code semel up}. */
    public static final String LOCAL = "local";

    private static final int SHORTEST_TOKEN = 16;

    public record OperatorToken(String name, Secret token, RoleGrant grant) {}

    public record ApiKey(String merchant, String name, Secret key, Set<KeyScope> scopes) {
        /** As the audit log names it. */
        public String fullName() {
            return merchant + "/" + name;
        }
    }

    static Credentials read(Section root) {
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
        Section operatorSection = root.section("operators");
        Section merchantSection = root.section("merchants");
        Map<String, OperatorToken> operators = new LinkedHashMap<>();
        for (String name : operatorSection.names()) {
            boolean isPlain = !operatorSection.holdsKeys(name);
            Optional<Secret> secret = isPlain
                    ? operatorSection.required(name, token)
                    : operatorSection.section(name).required("token", token);
            RoleGrant grant =
                    isPlain ? RoleGrant.EVERYTHING : grant(operatorSection.section(name), merchantSection.names());
            secret.ifPresent(found -> operators.put(name, new OperatorToken(name, found, grant)));
        }
        Map<String, List<ApiKey>> merchants = new LinkedHashMap<>();
        for (String name : merchantSection.names()) {
            Section merchant = merchantSection.section(name);
            merchants.put(name, merchant.has("api-keys") ? keys(name, merchant, token) : List.of());
        }
        return new Credentials(
                operators,
                merchants,
                root.has("sign-on")
                        ? SignOnSettings.read(root.section("sign-on"), merchants.keySet())
                        : Optional.empty());
    }

    private static RoleGrant grant(Section operator, List<String> merchants) {
        boolean isReadOnly = operator.optional("read-only", Values::flag).orElse(false);
        if (!operator.isNamed("role")) {
            return RoleGrant.read(
                    operator, isReadOnly ? OperatorRole.READ_ONLY : OperatorRole.ADMINISTRATOR, merchants);
        }
        if (isReadOnly) {
            operator.report("read-only", "cannot stand beside role. Keep one of them");
        }
        return RoleGrant.read(
                operator, operator.required("role", OperatorRole::parse).orElse(OperatorRole.VIEWER), merchants);
    }

    private static List<ApiKey> keys(String merchant, Section section, Function<String, Secret> token) {
        List<Optional<ApiKey>> listed = section.list(
                "api-keys",
                value -> new ApiKey(merchant, "", token.apply(value), EnumSet.allOf(KeyScope.class)),
                item -> {
                    String name = item.optional("name", Values::name).orElse("");
                    Set<KeyScope> scopes = item.isNamed("scopes")
                            ? Set.copyOf(item.list("scopes", Values.oneOf(KeyScope.class)))
                            : EnumSet.allOf(KeyScope.class);
                    return item.required("key", token).map(key -> new ApiKey(merchant, name, key, scopes));
                });
        List<ApiKey> keys = new ArrayList<>();
        for (Optional<ApiKey> item : listed) {
            String unnamed = "key-" + (listed.indexOf(item) + 1);
            item.ifPresent(key -> keys.add(
                    new ApiKey(merchant, key.name().isEmpty() ? unnamed : key.name(), key.key(), key.scopes())));
        }
        if (keys.stream().map(ApiKey::name).distinct().count() < keys.size()) {
            section.report("api-keys", "must each have a name of their own");
        }
        return keys;
    }

    public Optional<OperatorToken> operatorWith(String token) {
        return operators.values().stream()
                .filter(operator -> operator.token().matches(token))
                .findFirst();
    }

    public Optional<ApiKey> keyWith(String apiKey) {
        return merchants.values().stream()
                .flatMap(List::stream)
                .filter(key -> key.key().matches(apiKey))
                .findFirst();
    }

    public Credentials withLocalOperator(Secret token) {
        Map<String, OperatorToken> all = new LinkedHashMap<>(operators);
        all.put(LOCAL, new OperatorToken(LOCAL, token, RoleGrant.EVERYTHING));
        return new Credentials(all, merchants, signOn);
    }
}
