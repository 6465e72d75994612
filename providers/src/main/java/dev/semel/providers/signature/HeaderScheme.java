package dev.semel.providers.signature;

import static java.util.Objects.requireNonNullElse;

import dev.semel.config.Secret;
import dev.semel.core.Ids;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An HMAC in a header, which is how most senders sign.
 *
 * @param separator stands between a timestamp and a signature that share a header
 * @param idHeader carries the event's ID, which is signed only if the text holds it
 */
public record HeaderScheme(
        HeaderField signature,
        HmacKey.Algorithm algorithm,
        Encoding encoding,
        KeyForm keyForm,
        SignedText text,
        @Nullable Timestamp timestamp,
        String separator,
        @Nullable String idHeader)
        implements Scheme {

    /** Over the body alone, with the secret's text as the key. */
    public static HeaderScheme of(HeaderField signature, HmacKey.Algorithm algorithm, Encoding encoding) {
        return new HeaderScheme(
                signature, algorithm, encoding, KeyForm.TEXT, SignedText.of(SignedText.BODY), null, ",", null);
    }

    public HeaderScheme over(SignedText other) {
        return new HeaderScheme(signature, algorithm, encoding, keyForm, other, timestamp, separator, idHeader);
    }

    public HeaderScheme timedBy(Timestamp time, String between) {
        return new HeaderScheme(signature, algorithm, encoding, keyForm, text, time, between, idHeader);
    }

    public HeaderScheme withIdIn(String header) {
        return new HeaderScheme(signature, algorithm, encoding, keyForm, text, timestamp, separator, header);
    }

    public HeaderScheme keyedBy(KeyForm form) {
        return new HeaderScheme(signature, algorithm, encoding, form, text, timestamp, separator, idHeader);
    }

    private HeaderScheme with(HmacKey.Algorithm otherAlgorithm, Encoding otherEncoding) {
        return new HeaderScheme(
                signature, otherAlgorithm, otherEncoding, keyForm, text, timestamp, separator, idHeader);
    }

    @Override
    public Key key(Secret secret) {
        return new HmacKey(algorithm, keyForm.bytesOf(secret));
    }

    @Override
    public boolean signsTime() {
        return timestamp != null;
    }

    @Override
    public Claim claimOf(Request request) {
        int length = algorithm.bytes();
        return claimOf(
                request,
                signature.valuesIn(request).stream()
                        .flatMap(value -> encoding.decode(value).stream())
                        .filter(bytes -> bytes.length == length)
                        .toList());
    }

    /** For a scheme that finds the signatures in this one's header by itself. */
    public Claim claimOf(Request request, List<byte[]> signatures) {
        if (request.header(signature.header()) == null) {
            return Claim.missingHeader(signature.header());
        }
        if (signatures.isEmpty()) {
            return malformed("no HMAC-%s in %s %s".formatted(algorithm, encoding, signature.place()));
        }
        String id = "";
        if (idHeader != null && text.holds(SignedText.ID)) {
            id = requireNonNullElse(request.header(idHeader), "");
            if (id.isEmpty()) {
                return Claim.missingHeader(idHeader);
            }
        }
        String time = "";
        Instant at = null;
        if (timestamp != null) {
            if (request.header(timestamp.field().header()) == null) {
                return Claim.missingHeader(timestamp.field().header());
            }
            time = timestamp.textIn(request);
            at = timestamp.parse(time).orElse(null);
            if (at == null) {
                return malformed("no timestamp (%s) %s"
                        .formatted(
                                timestamp.format().name().toLowerCase(Locale.ROOT),
                                timestamp.field().place()));
            }
        }
        return new Claim.Signed(List.of(new Claim.Text(text.parts(id, time, request.body()), signatures)), at);
    }

    private static Claim malformed(String detail) {
        return new Claim.Unverifiable(Refusal.MALFORMED_SIGNATURE, detail);
    }

    @Override
    public Request sign(Key key, String eventId, byte[] body, Instant now) {
        return sign(key, signature, eventId, body, now);
    }

    /** Writes the signature to another field than the scheme's own. */
    public Request sign(Key key, HeaderField field, String eventId, byte[] body, Instant now) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        // Other characters do not survive in a header, or would blur where the ID ends in the signed text.
        String id = eventId.matches("[\\p{Graph}&&[^.]]{1,255}") ? eventId : Ids.derive("msg", eventId);
        if (idHeader != null) {
            headers.put(idHeader, id);
        }
        String time = "";
        if (timestamp != null) {
            time = timestamp.write(now);
            timestamp.field().write(time, separator, headers);
        }
        field.write(encoding.encode(key.sign(text.parts(id, time, body))), separator, headers);
        return new Request(headers, body);
    }

    @Override
    public List<NearMiss> nearMisses() {
        List<NearMiss> misses = new ArrayList<>();
        if (text.holds(SignedText.URL)) {
            Urls.near(text.url())
                    .forEach((url, difference) -> misses.add(new NearMiss(
                            "url_differs",
                            "It was signed for %s, which differs from the source's url by %s. Set url to the one that is registered with the sender."
                                    .formatted(url, difference),
                            over(text.at(url)))));
        }
        Map<String, Scheme> others = new LinkedHashMap<>();
        if (text.tokens().size() > 1) {
            others.put(
                    "The sender signed the body alone, and this source expects %s."
                            .formatted(String.join("", text.tokens())),
                    over(SignedText.of(SignedText.BODY)));
        }
        for (KeyForm form : EnumSet.complementOf(EnumSet.of(keyForm))) {
            others.put(
                    "The sender takes the secret as %s, and this source takes it as %s.".formatted(form, keyForm),
                    keyedBy(form));
        }
        for (HmacKey.Algorithm other : HmacKey.Algorithm.values()) {
            for (Encoding written : Encoding.values()) {
                if (other != algorithm || written != encoding) {
                    others.put(
                            "The signature is an HMAC-%s in %s, and this source expects an HMAC-%s in %s."
                                    .formatted(other, written, algorithm, encoding),
                            with(other, written));
                }
            }
        }
        others.forEach((meaning, scheme) -> misses.add(new NearMiss("scheme_differs", meaning, scheme)));
        return misses;
    }
}
