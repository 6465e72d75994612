package dev.semel.providers.signature;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

public final class HmacKey implements Key {
    public enum Algorithm {
        SHA1(20),
        SHA256(32),
        SHA384(48),
        SHA512(64);

        private final int bytes;

        Algorithm(int bytes) {
            this.bytes = bytes;
        }

        public int bytes() {
            return bytes;
        }
    }

    private final SecretKeySpec key;

    public HmacKey(Algorithm algorithm, byte[] key) {
        if (key.length == 0) {
            throw new IllegalArgumentException("is empty");
        }
        this.key = new SecretKeySpec(key, "Hmac" + algorithm);
    }

    /** Compares in constant time. */
    @Override
    public boolean signedAny(List<byte[]> signatures, List<byte[]> text) {
        byte[] expected = sign(text);
        return signatures.stream().anyMatch(given -> MessageDigest.isEqual(expected, given));
    }

    @Override
    public byte[] sign(List<byte[]> text) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            text.forEach(mac::update);
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime lacks " + key.getAlgorithm(), e);
        }
    }
}
