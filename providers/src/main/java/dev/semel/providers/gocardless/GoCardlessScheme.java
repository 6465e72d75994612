package dev.semel.providers.gocardless;

import dev.semel.common.Json;
import dev.semel.config.Secret;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.signature.Claim;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.HeaderField;
import dev.semel.providers.signature.HeaderScheme;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.Key;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.support.Fields;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** An HMAC over a batch. An event is stored apart from its batch, so one that is signed anew gets a batch of its own. */
final class GoCardlessScheme implements Scheme {
    private static final Scheme BODY =
            HeaderScheme.of(new HeaderField("Webhook-Signature", ""), HmacKey.Algorithm.SHA256, Encoding.HEX);

    @Override
    public Key key(Secret secret) {
        return BODY.key(secret);
    }

    @Override
    public Claim claimOf(Request request) {
        return BODY.claimOf(request);
    }

    @Override
    public Request sign(Key key, String eventId, byte[] body, Instant now) {
        return BODY.sign(key, eventId, asBatch(body), now);
    }

    private static byte[] asBatch(byte[] body) {
        try {
            Fields event = Fields.parse(body);
            return event.has("resource_type") ? Json.bytes(Map.of("events", List.of(event.copy()))) : body;
        } catch (UnreadableException e) {
            return body;
        }
    }

    @Override
    public List<NearMiss> nearMisses() {
        return BODY.nearMisses();
    }
}
