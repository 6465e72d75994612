package dev.semel.providers.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.OutageException;
import dev.semel.config.Mode;
import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.api.Transport;
import dev.semel.providers.support.Fields;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stripe's HTTP conventions: credentials, forms, and lists. */
final class StripeClient {
    /** Pinned, so that an account's default version cannot change what a reply means. */
    private static final String VERSION = "2026-12-16.endive";

    private final Transport endpoint;
    private final Secret key;

    StripeClient(Section api, Mode mode) {
        String otherMode = "_" + Mode.of(mode != Mode.LIVE) + "_";
        this.endpoint = new Endpoint(api, "https://api.stripe.com");
        this.key = api.required("key", value -> {
                    if (value.startsWith(otherMode, 2)) {
                        throw new IllegalArgumentException(
                                "is not a key for " + mode + " mode, which this source is in");
                    }
                    return Values.token(value);
                })
                .orElse(new Secret(""));
    }

    private StripeClient(Transport endpoint, Secret key) {
        this.endpoint = endpoint;
        this.key = key;
    }

    StripeClient over(Transport transport) {
        return new StripeClient(transport, key);
    }

    Instant now() {
        return endpoint.now();
    }

    int concurrency() {
        return endpoint.concurrency();
    }

    static Call call(String path, @Nullable String subAccount, Map<String, ?> form) {
        Map<String, String> headers = headers(subAccount);
        headers.put("Content-Type", "application/x-www-form-urlencoded");
        return new Call(path, headers, encode(form));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static String encode(Map<String, ?> form) {
        return new TreeMap<>(form)
                .entrySet().stream()
                        .map(field -> encode(field.getKey()) + "="
                                + encode(field.getValue().toString()))
                        .collect(Collectors.joining("&"));
    }

    private static Map<String, String> headers(@Nullable String subAccount) {
        Map<String, String> headers = new TreeMap<>(Map.of("Stripe-Version", VERSION));
        if (subAccount != null) {
            headers.put("Stripe-Account", subAccount);
        }
        return headers;
    }

    Endpoint.Response post(Call call, String idempotencyKey) throws Endpoint.NoResponse {
        return endpoint.post(
                call, Map.of("Authorization", "Bearer " + key.reveal(), "Idempotency-Key", idempotencyKey));
    }

    Endpoint.Response get(String path, @Nullable String subAccount, Map<String, ?> query) {
        return requireOk(ask(path, subAccount, query));
    }

    /** The answer, whatever its status. */
    Endpoint.Response ask(String path, @Nullable String subAccount, Map<String, ?> query) {
        Map<String, String> headers = headers(subAccount);
        headers.put("Authorization", "Bearer " + key.reveal());
        try {
            return endpoint.get(path + (query.isEmpty() ? "" : "?" + encode(query)), headers);
        } catch (Endpoint.NoResponse e) {
            throw new OutageException("Stripe", e);
        }
    }

    static Endpoint.Response requireOk(Endpoint.Response response) {
        if (response.status() != 200) {
            throw new OutageException("Stripe", describe(response));
        }
        return response;
    }

    static String describe(Endpoint.Response failure) {
        return "status %d, %s"
                .formatted(
                        failure.status(),
                        Endpoint.code(failure.body().at("error").text("code"), "no code"));
    }

    /** Shows the reader each object of a list, newest first, until it answers false. Returns false if {@code mostPages} cut the list short. */
    boolean each(
            String path,
            @Nullable String subAccount,
            Map<String, ?> filters,
            int mostPages,
            BiPredicate<Fields, Instant> reader) {
        Map<String, Object> query = new TreeMap<>(filters);
        query.put("limit", 100);
        for (int page = 0; page < mostPages; page++) {
            Endpoint.Response response = get(path, subAccount, query);
            for (Fields object : response.body().list("data")) {
                if (!reader.test(object, response.at())) {
                    return true;
                }
                query.put("starting_after", object.id("id"));
            }
            if (!response.body().flag("has_more").orElse(false)) {
                return true;
            }
        }
        return false;
    }
}
