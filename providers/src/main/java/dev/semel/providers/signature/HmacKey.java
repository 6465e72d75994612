package dev.semel.providers.signature;

import java.util.List;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

public final class HmacKey implements Key {
    public enum Algorithm {
        SHA1("SHA-1", 20, 64),
        SHA256("SHA-256", 32, 64),
        SHA384("SHA-384", 48, 128),
        SHA512("SHA-512", 64, 128);

        private final String standardName;
        private final int bytes;
        private final int blockBytes;

        Algorithm(String standardName, int bytes, int blockBytes) {
            this.standardName = standardName;
            this.bytes = bytes;
            this.blockBytes = blockBytes;
        }

        Digest digest() {
            return new PlatformDigest(standardName, blockBytes);
        }

        public int bytes() {
            return bytes;
        }
    }

    private final Algorithm algorithm;
    private final KeyParameter key;

    public HmacKey(Algorithm algorithm, byte[] key) {
        if (key.length == 0) {
            throw new IllegalArgumentException("is empty");
        }
        this.algorithm = algorithm;
        this.key = new KeyParameter(key);
    }

    @Override
    public boolean signedAny(List<byte[]> signatures, List<byte[]> text) {
        byte[] expected = sign(text);
        return signatures.stream()
                .anyMatch(given -> org.bouncycastle.util.Arrays.constantTimeAreEqual(expected, given));
    }

    @Override
    public byte[] sign(List<byte[]> text) {
        HMac mac = new HMac(algorithm.digest());
        mac.init(key);
        text.forEach(part -> mac.update(part, 0, part.length));
        byte[] signature = new byte[mac.getMacSize()];
        mac.doFinal(signature, 0);
        return signature;
    }
}
