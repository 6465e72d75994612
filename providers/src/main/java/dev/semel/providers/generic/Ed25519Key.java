package dev.semel.providers.generic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.Key;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.jspecify.annotations.Nullable;

/** A sender's public key or, to sign with, its private key. */
record Ed25519Key(
        Ed25519PublicKeyParameters publicKey,
        @Nullable Ed25519PrivateKeyParameters privateKey,
        @Nullable String endpointId)
        implements Key {
    static final int SIGNATURE_BYTES = Ed25519PrivateKeyParameters.SIGNATURE_SIZE;
    /** Each costs a pass over the body, before the sender is known. A rotation needs two. */
    private static final int MOST_SIGNATURES = 8;

    static Key ofPublic(String base64, @Nullable String endpointId) {
        try {
            return new Ed25519Key(
                    new Ed25519PublicKeyParameters(Base64.getDecoder().decode(base64)), null, endpointId);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("must be whpk_ and an Ed25519 public key of 32 bytes in Base64", e);
        }
    }

    /** Takes the seed alone, or followed by the public key. */
    static Key ofPrivate(String base64, @Nullable String endpointId) {
        byte[] bytes = Encoding.BASE64
                .decode(base64)
                .filter(key -> key.length == 32 || key.length == 64)
                .orElseThrow(() -> new IllegalArgumentException(
                        "must be whsk_ and an Ed25519 private key of 32 or 64 bytes in Base64"));
        Ed25519PrivateKeyParameters key = new Ed25519PrivateKeyParameters(bytes, 0);
        return new Ed25519Key(key.generatePublicKey(), key, endpointId);
    }

    @Override
    public boolean signedAny(List<byte[]> signatures, List<byte[]> text) {
        return signatures.stream()
                .filter(signature -> signature.length == SIGNATURE_BYTES)
                .limit(MOST_SIGNATURES)
                .anyMatch(signature -> over(text, false).verifySignature(signature));
    }

    @Override
    public byte[] sign(List<byte[]> text) {
        return over(text, true).generateSignature();
    }

    @Override
    public boolean canSign() {
        return privateKey != null;
    }

    private Ed25519Signer over(List<byte[]> text, boolean signing) {
        Ed25519Signer signer = new Ed25519Signer();
        signer.init(signing, signing ? requireNonNull(privateKey) : publicKey);
        (endpointId == null ? text : List.of(digest(endpointId, text)))
                .forEach(part -> signer.update(part, 0, part.length));
        return signer;
    }

    private static byte[] digest(String endpointId, List<byte[]> text) {
        org.bouncycastle.crypto.digests.SHA256Digest sha256 = new org.bouncycastle.crypto.digests.SHA256Digest();
        Stream.concat(Stream.of((endpointId + ".").getBytes(UTF_8)), text.stream())
                .forEach(part -> sha256.update(part, 0, part.length));
        byte[] digest = new byte[sha256.getDigestSize()];
        sha256.doFinal(digest, 0);
        return digest;
    }
}
