package dev.semel.providers.paypal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.OutageException;
import dev.semel.config.Mode;
import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.support.Fields;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from PayPal's API, with a token for the app's client ID and secret. */
final class PayPalClient {
    static final String NAME = "PayPal";

    private final Endpoint endpoint;
    private final @Nullable Secret credentials;
    private @Nullable Secret token;

    PayPalClient(Section api, Mode mode) {
        this.endpoint =
                new Endpoint(api, mode == Mode.LIVE ? "https://api-m.paypal.com" : "https://api-m.sandbox.paypal.com");
        Optional<Secret> clientId = api.required("client-id", Values::token);
        this.credentials = api.required("key", Values::token)
                .flatMap(key -> clientId.map(id -> id.reveal() + ":" + key.reveal()))
                .map(pair -> new Secret(Encoding.BASE64.encode(pair.getBytes(UTF_8))))
                .orElse(null);
    }

    /** PayPal's own copy of one of the app's events. */
    Optional<Fields> event(String id) {
        String path = "/v1/notifications/webhooks-events/" + URLEncoder.encode(id, UTF_8);
        try {
            Secret used = tokenOtherThan(null);
            Endpoint.Response response = get(path, used);
            if (response.status() == 401) {
                response = get(path, tokenOtherThan(used));
            }
            if (response.status() == 404) {
                return Optional.empty();
            }
            if (!id.equals(usable(response).text("id"))) {
                throw new OutageException(NAME, "its answer does not hold what was asked for");
            }
            return Optional.of(response.body());
        } catch (Endpoint.NoResponse e) {
            throw new OutageException(NAME, e);
        }
    }

    private Endpoint.Response get(String path, Secret bearer) throws Endpoint.NoResponse {
        return endpoint.get(path, Map.of("Authorization", "Bearer " + bearer.reveal(), "Accept", "application/json"));
    }

    /** A token is used until PayPal refuses it. Look-ups that are refused together share the next one. */
    private synchronized Secret tokenOtherThan(@Nullable Secret refused) throws Endpoint.NoResponse {
        if (credentials == null) {
            throw new OutageException(NAME, "the source's API key is not set in this process");
        }
        if (token == null || token.equals(refused)) {
            Call call = new Call(
                    "/v1/oauth2/token",
                    Map.of("Content-Type", "application/x-www-form-urlencoded"),
                    "grant_type=client_credentials");
            String issued = usable(endpoint.post(call, Map.of("Authorization", "Basic " + credentials.reveal())))
                    .text("access_token");
            if (!issued.matches("\\p{Graph}+")) {
                throw new OutageException(NAME, "its answer holds no access token");
            }
            token = new Secret(issued);
        }
        return token;
    }

    private static Fields usable(Endpoint.Response response) {
        if (response.status() == 401 || response.status() == 403) {
            throw new OutageException(NAME, "it refuses the source's client-id and key");
        }
        if (response.status() != 200) {
            throw new OutageException(NAME, "it answered " + response.status());
        }
        return response.body();
    }
}
