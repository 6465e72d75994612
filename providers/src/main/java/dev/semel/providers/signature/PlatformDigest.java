package dev.semel.providers.signature;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.bouncycastle.crypto.ExtendedDigest;

/** Lends the runtime's hash functions to Bouncy Castle. They use the processor's own instructions, which its own cannot. */
final class PlatformDigest implements ExtendedDigest {
    private final MessageDigest digest;
    private final int blockBytes;

    PlatformDigest(String algorithm, int blockBytes) {
        try {
            this.digest = MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java runtime lacks " + algorithm, e);
        }
        this.blockBytes = blockBytes;
    }

    @Override
    public String getAlgorithmName() {
        return digest.getAlgorithm();
    }

    @Override
    public int getDigestSize() {
        return digest.getDigestLength();
    }

    @Override
    public int getByteLength() {
        return blockBytes;
    }

    @Override
    public void update(byte input) {
        digest.update(input);
    }

    @Override
    public void update(byte[] input, int offset, int length) {
        digest.update(input, offset, length);
    }

    @Override
    public int doFinal(byte[] output, int offset) {
        byte[] hash = digest.digest();
        System.arraycopy(hash, 0, output, offset, hash.length);
        return hash.length;
    }

    @Override
    public void reset() {
        digest.reset();
    }
}
