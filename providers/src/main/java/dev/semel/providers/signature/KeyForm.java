package dev.semel.providers.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.config.Secret;
import java.util.Locale;
import java.util.Optional;

/** How a secret's text becomes an HMAC key. */
public enum KeyForm {
    TEXT,
    HEX,
    BASE64;

    /** Refuses a secret of another form with the rest of a sentence. */
    public byte[] bytesOf(Secret secret) {
        Optional<byte[]> bytes = switch (this) {
            case TEXT -> Optional.of(secret.reveal().getBytes(UTF_8));
            case HEX -> Encoding.HEX.decode(secret.reveal());
            case BASE64 -> Encoding.BASE64.decode(secret.reveal().replaceFirst("^whsec_", ""));
        };
        return bytes.orElseThrow(() -> new IllegalArgumentException(
                this == HEX ? "must be hexadecimal" : "must be Base64, with or without whsec_ before it"));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
