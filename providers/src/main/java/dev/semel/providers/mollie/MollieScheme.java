package dev.semel.providers.mollie;

import dev.semel.config.Secret;
import dev.semel.providers.Request;
import dev.semel.providers.signature.Claim;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.HeaderField;
import dev.semel.providers.signature.HeaderScheme;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.Key;
import dev.semel.providers.signature.Scheme;
import java.time.Instant;
import java.util.List;

/** An HMAC of the body, with or without a prefix. During a rotation the header comes once for each secret. */
final class MollieScheme implements Scheme {
    static final String HEADER = "X-Mollie-Signature";

    private static final String PREFIX = "sha256=";
    private static final HeaderField ANY_VALUE = new HeaderField(HEADER, "");
    private static final HeaderScheme BODY =
            HeaderScheme.of(new HeaderField(HEADER, PREFIX), HmacKey.Algorithm.SHA256, Encoding.HEX);

    @Override
    public Key key(Secret secret) {
        return BODY.key(secret);
    }

    @Override
    public Claim claimOf(Request request) {
        return BODY.claimOf(
                request,
                ANY_VALUE.valuesIn(request).stream()
                        .map(value -> value.startsWith(PREFIX) ? value.substring(PREFIX.length()) : value)
                        .flatMap(value -> Encoding.HEX.decode(value).stream())
                        .filter(signature -> signature.length == HmacKey.Algorithm.SHA256.bytes())
                        .toList());
    }

    /** A classic webhook goes on as it came, unsigned. */
    @Override
    public Request sign(Key key, String eventId, byte[] body, Instant now) {
        return ClassicWebhook.ofStored(body)
                .map(ClassicWebhook::toRequest)
                .orElseGet(() -> BODY.sign(key, eventId, body, now));
    }

    @Override
    public List<NearMiss> nearMisses() {
        return BODY.nearMisses();
    }
}
