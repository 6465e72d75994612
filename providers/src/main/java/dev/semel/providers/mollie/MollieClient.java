package dev.semel.providers.mollie;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.OutageException;
import dev.semel.config.Mode;
import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.support.Fields;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from Mollie's API, with a profile's API key or an organisation's access token. */
final class MollieClient {
    private static final String NAME = "Mollie";

    private final Endpoint endpoint;
    private final Mode mode;
    private final @Nullable Secret key;

    MollieClient(Section api, Mode mode) {
        this.endpoint = new Endpoint(api, "https://api.mollie.com");
        this.mode = mode;
        String otherMode = mode == Mode.LIVE ? "test_" : "live_";
        this.key = api.required("key", value -> {
                    if (value.startsWith(otherMode)) {
                        throw new IllegalArgumentException(
                                "is not a key for " + mode + " mode, which this source is in");
                    }
                    return Values.token(value);
                })
                .orElse(null);
    }

    /** The answer to a question for one thing, or empty if Mollie has no such thing for this key. */
    Optional<Endpoint.Response> find(String path, String id, String query) {
        Endpoint.Response response = get(path + "/" + URLEncoder.encode(id, UTF_8), query);
        if (response.status() == 404 || response.status() == 410) {
            return Optional.empty();
        }
        if (!id.equals(usable(response).text("id"))) {
            throw new OutageException(NAME, "its answer does not hold what was asked for");
        }
        return Optional.of(response);
    }

    /** Takes {@code refunds} or {@code chargebacks}, which only a list can find without their payment's ID. */
    Optional<Fields> findListed(String kind, String id) {
        Endpoint.Response response = get("/" + kind, "limit=1&from=" + URLEncoder.encode(id, UTF_8));
        // A list refuses to begin at an ID that it does not hold.
        return response.status() == 400 || response.status() == 404
                ? Optional.empty()
                : usable(response).at("_embedded").list(kind).stream()
                        .filter(entity -> id.equals(entity.text("id")))
                        .findFirst();
    }

    boolean hasAccessToken() {
        return key().startsWith("access_");
    }

    private Endpoint.Response get(String path, String query) {
        // An API key has one mode. An access token has both, and means live unless it is told otherwise.
        String whole =
                hasAccessToken() && mode == Mode.TEST ? query + (query.isEmpty() ? "" : "&") + "testmode=true" : query;
        String version = endpoint.basePath().endsWith("/v2") ? "" : "/v2";
        try {
            return endpoint.get(
                    version + path + (whole.isEmpty() ? "" : "?" + whole), Map.of("Authorization", "Bearer " + key()));
        } catch (Endpoint.NoResponse e) {
            throw new OutageException(NAME, e);
        }
    }

    private String key() {
        if (key == null) {
            throw new OutageException(NAME, "the source's API key is not set in this process");
        }
        return key.reveal();
    }

    private static Fields usable(Endpoint.Response response) {
        if (response.status() == 401 || response.status() == 403) {
            throw new OutageException(NAME, "it refuses the source's API key");
        }
        if (response.status() != 200) {
            throw new OutageException(NAME, "it answered " + response.status());
        }
        return response.body();
    }
}
