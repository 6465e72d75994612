package dev.semel.providers.generic;

import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.HeaderField;
import dev.semel.providers.signature.HeaderScheme;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.KeyForm;
import dev.semel.providers.signature.SignedText;
import dev.semel.providers.signature.Timestamp;
import java.net.URI;
import java.util.Optional;
import java.util.function.Function;

/** Reads an {@code hmac} source's {@code signature}. */
final class DescribedScheme {
    private static final Function<String, String> HEADER =
            Values.matching("[\\w-]{1,100}", "must be a header's name, such as X-Signature");
    private static final Function<String, String> PREFIX =
            Values.matching("\\p{Print}{0,100}", "must be printable ASCII");

    private DescribedScheme() {}

    static HeaderScheme read(Section source) {
        Section section = source.section("signature");
        HeaderField signature =
                field(section, section.required("header", HEADER).orElse(""));
        Timestamp timestamp =
                section.has("timestamp") ? timestamp(section.section("timestamp"), signature.header()) : null;
        String idHeader = section.optional("id-header", HEADER).orElse(null);
        Optional<SignedText> given = section.optional("text", SignedText::of);
        SignedText text = given.orElse(SignedText.of(SignedText.BODY));
        if (given.isPresent() || !section.has("text")) {
            requireSigned(section, text, SignedText.TIMESTAMP, "timestamp");
            requireSigned(section, text, SignedText.ID, "id-header");
        }
        if (text.holds(SignedText.URL)) {
            text = text.at(
                    source.required("url", Values::url).map(URI::toString).orElse(""));
        }
        return new HeaderScheme(
                signature,
                section.optional("algorithm", DescribedScheme::algorithm).orElse(HmacKey.Algorithm.SHA256),
                section.optional("encoding", Values.oneOf(Encoding.class)).orElse(Encoding.HEX),
                section.optional("secret-encoding", Values.oneOf(KeyForm.class)).orElse(KeyForm.TEXT),
                text,
                timestamp,
                ",",
                idHeader);
    }

    /** A header that is not signed can be changed by anyone, so relying on it would only seem safe. */
    private static void requireSigned(Section section, SignedText text, String token, String key) {
        if (text.holds(token) && !section.has(key)) {
            section.report(key, "is missing, and the signed text holds " + token);
        } else if (!text.holds(token) && section.has(key)) {
            section.report(key, "is not signed, so it proves nothing; put " + token + " in text, or remove it");
        }
    }

    private static Timestamp timestamp(Section section, String signatureHeader) {
        String header = section.optional("header", HEADER).orElse(signatureHeader);
        if (header.equalsIgnoreCase(signatureHeader) && !section.has("prefix")) {
            section.report("prefix", "is missing, and the timestamp shares the signature's header");
        }
        return new Timestamp(
                field(section, header),
                section.optional("format", Values.oneOf(Timestamp.Format.class)).orElse(Timestamp.Format.SECONDS));
    }

    private static HeaderField field(Section section, String header) {
        return new HeaderField(header, section.optional("prefix", PREFIX).orElse(""));
    }

    private static HmacKey.Algorithm algorithm(String value) {
        return Values.oneOf(HmacKey.Algorithm.class).apply(value.replaceAll("(?i)hmac|[-_ ]", ""));
    }
}
