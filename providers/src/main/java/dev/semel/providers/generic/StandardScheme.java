package dev.semel.providers.generic;

import dev.semel.config.Secret;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.signature.Claim;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.HeaderField;
import dev.semel.providers.signature.HeaderScheme;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.Key;
import dev.semel.providers.signature.KeyForm;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.signature.SignedText;
import dev.semel.providers.signature.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Standard Webhooks: {@code v1} is an HMAC and {@code v1a} is Ed25519, both over the ID, the time and the body.
 * {@code v2a} is Ed25519 over a digest of the same, after an ID that the sender gave the endpoint.
 */
record StandardScheme(@Nullable String endpointId) implements Scheme {
    static final String ID_HEADER = "webhook-id";
    private static final String HEADER = "webhook-signature";
    private static final HeaderField V1A = new HeaderField(HEADER, "v1a,");
    private static final HeaderField V2A = new HeaderField(HEADER, "v2a,");
    private static final HeaderScheme HMAC = HeaderScheme.of(
                    new HeaderField(HEADER, "v1,"), HmacKey.Algorithm.SHA256, Encoding.BASE64)
            .keyedBy(KeyForm.BASE64)
            .over(SignedText.of("{id}.{timestamp}.{body}"))
            .timedBy(Timestamp.seconds("webhook-timestamp", ""), " ")
            .withIdIn(ID_HEADER);

    @Override
    public Key key(Secret secret) {
        String text = secret.reveal();
        if (text.startsWith("whpk_")) {
            return Ed25519Key.ofPublic(text.substring("whpk_".length()), endpointId);
        }
        return text.startsWith("whsk_")
                ? Ed25519Key.ofPrivate(text.substring("whsk_".length()), endpointId)
                : HMAC.key(secret);
    }

    @Override
    public Claim claimOf(Request request) {
        List<byte[]> signatures = Stream.concat(
                        signatures(request, HMAC.signature(), HMAC.algorithm().bytes()),
                        signatures(request, ed25519Field(), Ed25519Key.SIGNATURE_BYTES))
                .toList();
        if (signatures.isEmpty()
                && !(endpointId == null ? V2A : V1A).valuesIn(request).isEmpty()) {
            return new Claim.Unverifiable(
                    Refusal.MALFORMED_SIGNATURE,
                    "a source takes v2a signatures if it has an endpoint-id, and v1a if it has none");
        }
        return HMAC.claimOf(request, signatures);
    }

    private static Stream<byte[]> signatures(Request request, HeaderField field, int length) {
        return field.valuesIn(request).stream()
                .flatMap(value -> Encoding.BASE64.decode(value).stream())
                .filter(signature -> signature.length == length);
    }

    @Override
    public Request sign(Key key, String eventId, byte[] body, Instant now) {
        return HMAC.sign(key, key instanceof Ed25519Key ? ed25519Field() : HMAC.signature(), eventId, body, now);
    }

    @Override
    public boolean signsTime() {
        return true;
    }

    @Override
    public List<NearMiss> nearMisses() {
        return HMAC.nearMisses();
    }

    private HeaderField ed25519Field() {
        return endpointId == null ? V1A : V2A;
    }
}
