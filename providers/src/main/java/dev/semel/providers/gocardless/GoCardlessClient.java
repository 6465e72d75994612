package dev.semel.providers.gocardless;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.OutageException;
import dev.semel.config.Mode;
import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.support.Fields;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from GoCardless's API. */
final class GoCardlessClient {
    private static final String NAME = "GoCardless";
    private static final String VERSION = "2015-07-06";

    private final Endpoint endpoint;
    private final @Nullable Secret key;

    GoCardlessClient(Section api, Mode mode) {
        this.endpoint = new Endpoint(
                api, mode == Mode.LIVE ? "https://api.gocardless.com" : "https://api-sandbox.gocardless.com");
        // Events do not say which mode they are of, so the key is all that keeps test money out of live books.
        String otherMode = mode == Mode.LIVE ? "sandbox_" : "live_";
        this.key = api.required("key", value -> {
                    if (value.startsWith(otherMode)) {
                        throw new IllegalArgumentException(
                                "is not a key for " + mode + " mode, which this source is in");
                    }
                    return Values.token(value);
                })
                .orElse(null);
    }

    /** Takes {@code payments} or {@code refunds}. */
    Fields resource(String kind, String id) {
        Fields answer = get("/" + kind + "/" + URLEncoder.encode(id, UTF_8))
                .orElseThrow(() -> new UnreadableException(
                        "GoCardless finds no such entry among the " + kind + " that the source's API key can see"));
        if (!id.equals(answer.at(kind).text("id"))) {
            throw new OutageException(NAME, "its answer does not hold what was asked for");
        }
        return answer.at(kind);
    }

    /** One page holds many times the events of any payment. */
    List<Fields> eventsOf(String payment) {
        return get("/events?limit=500&payment=" + URLEncoder.encode(payment, UTF_8))
                .map(page -> page.list("events"))
                .orElse(List.of());
    }

    private Optional<Fields> get(String path) {
        if (key == null) {
            throw new OutageException(NAME, "the source's API key is not set in this process");
        }
        Endpoint.Response response;
        try {
            response = endpoint.get(
                    path,
                    Map.of(
                            "Authorization",
                            "Bearer " + key.reveal(),
                            "GoCardless-Version",
                            VERSION,
                            "Accept",
                            "application/json"));
        } catch (Endpoint.NoResponse e) {
            throw new OutageException(NAME, e);
        }
        if (response.status() == 404) {
            return Optional.empty();
        }
        if (response.status() == 401 || response.status() == 403) {
            throw new OutageException(NAME, "it refuses the source's API key");
        }
        if (response.status() != 200 || response.body().copy().isEmpty()) {
            throw new OutageException(NAME, "it answered " + response.status() + " without a result");
        }
        return Optional.of(response.body());
    }
}
