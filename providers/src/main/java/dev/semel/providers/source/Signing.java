package dev.semel.providers.source;

import dev.semel.config.Secret;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.signature.Key;
import dev.semel.providers.signature.Scheme;
import java.net.URI;
import java.time.Instant;
import java.util.function.Function;

/** Signs stored events anew, as their provider would, for a receiver with a secret of its own. */
public final class Signing {
    public interface Signer {
        /**
         * A request that the provider's own library accepts. It has a {@code Content-Type} only if it is not JSON.
         *
         * @param payload the value of a record on the clean topic
         * @throws UnreadableException if the signature needs fields that the payload lacks
         */
        Request sign(String eventId, byte[] payload, Instant now);
    }

    private Signing() {}

    /**
     * The signer for one receiver.
     *
     * @param provider whose scheme to use; {@code standard-webhooks} suits any event
     * @param url the receiver's, which some schemes sign
     * @throws IllegalArgumentException with the rest of a sentence about the secret, if it cannot sign in that scheme
     */
    public static Signer of(String provider, Secret secret, URI url) {
        Function<String, Scheme> schemes = Providers.named(provider).scheme();
        if (schemes == null) {
            throw new IllegalArgumentException(
                    "cannot sign as " + provider + ", which has no scheme of its own; choose standard-webhooks");
        }
        Scheme scheme = schemes.apply(url.toString());
        if (!scheme.canBeImitated()) {
            throw new IllegalArgumentException(
                    "cannot sign as " + provider + ", which alone has its private key; choose standard-webhooks");
        }
        Key key = scheme.key(secret);
        if (!key.canSign()) {
            throw new IllegalArgumentException("is a public key, which cannot sign");
        }
        return (eventId, payload, now) -> scheme.sign(key, eventId, payload, now);
    }
}
