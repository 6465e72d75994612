package dev.semel.providers.paypal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.config.Secret;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.Key;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * A webhook's ID, which PayPal puts into the text that it signs. The parts of a text are what precedes the ID, what follows
 * it, and then each public key that may have signed it. Without a public key it is one of Semel's own test events, which
 * have an HMAC under the ID.
 */
record WebhookIdKey(Secret webhookId) implements Key {
    static final String ALGORITHM = "SHA256withRSA";

    private static final int FIRST_KEY = 2;

    static List<byte[]> text(String transmission, String time, byte[] body, List<X509Certificate> signers) {
        CRC32 checksum = new CRC32();
        checksum.update(body);
        return Stream.concat(
                        Stream.of(transmission + "|" + time + "|", "|" + checksum.getValue())
                                .map(part -> part.getBytes(UTF_8)),
                        signers.stream().map(signer -> signer.getPublicKey().getEncoded()))
                .toList();
    }

    @Override
    public boolean signedAny(List<byte[]> signatures, List<byte[]> text) {
        if (text.size() == FIRST_KEY) {
            return hmac().signedAny(signatures, withId(text));
        }
        return text.stream()
                .skip(FIRST_KEY)
                .anyMatch(key -> signatures.stream().anyMatch(signature -> verifies(key, signature, withId(text))));
    }

    @Override
    public byte[] sign(List<byte[]> text) {
        return hmac().sign(withId(text));
    }

    private List<byte[]> withId(List<byte[]> text) {
        return List.of(text.get(0), webhookId.reveal().getBytes(UTF_8), text.get(1));
    }

    private HmacKey hmac() {
        return new HmacKey(HmacKey.Algorithm.SHA256, webhookId.reveal().getBytes(UTF_8));
    }

    private static boolean verifies(byte[] publicKey, byte[] signature, List<byte[]> text) {
        try {
            Signature rsa = Signature.getInstance(ALGORITHM);
            rsa.initVerify(KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(publicKey)));
            for (byte[] part : text) {
                rsa.update(part);
            }
            return rsa.verify(signature);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java runtime lacks " + ALGORITHM, e);
        } catch (GeneralSecurityException notThisKeysForm) {
            return false;
        }
    }
}
