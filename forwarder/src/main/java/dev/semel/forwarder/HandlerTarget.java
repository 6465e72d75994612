package dev.semel.forwarder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.Request;
import dev.semel.providers.signature.KeyForm;
import dev.semel.providers.source.Signing;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a handler listens, and what makes it accept a request. */
final class HandlerTarget {
    private static final String STANDARD = "standard-webhooks";
    /** The least that Standard Webhooks specifies. A source's forward setting must take whatever secret its handler has. */
    private static final int SHORTEST_WEBHOOK_KEY = 24;

    private final URI url;
    private final Signing.Signer signer;
    private final @Nullable Secret authorization;

    HandlerTarget(URI url, Signing.Signer signer, @Nullable Secret authorization) {
        this.url = url;
        this.signer = signer;
        this.authorization = authorization;
    }

    static Optional<HandlerTarget> read(Section forward, String provider) {
        return readSigning(
                forward,
                forward.optional("signing", value -> scheme(value, provider)).orElse(provider),
                Values::secret);
    }

    static Optional<HandlerTarget> readStandard(Section webhook) {
        return readSigning(webhook, STANDARD, HandlerTarget::webhookSecret);
    }

    private static Secret webhookSecret(String value) {
        Secret secret = Values.secret(value);
        if (KeyForm.BASE64.bytesOf(secret).length < SHORTEST_WEBHOOK_KEY) {
            throw new IllegalArgumentException(
                    "must hold at least %d bytes. Make one with: echo whsec_$(openssl rand -base64 32)"
                            .formatted(SHORTEST_WEBHOOK_KEY));
        }
        return secret;
    }

    private static Optional<HandlerTarget> readSigning(
            Section forward, String scheme, Function<String, Secret> secrets) {
        Optional<URI> url = forward.required("url", Values::url);
        Optional<Signing.Signer> signer = forward.required("secret", value -> {
                    Secret secret = secrets.apply(value);
                    return url.map(known -> Signing.of(scheme, secret, known));
                })
                .flatMap(Function.identity());
        Secret authorization = forward.has("basic-auth") ? basic(forward.section("basic-auth")) : null;
        return signer.map(known -> new HandlerTarget(url.orElseThrow(), known, authorization));
    }

    private static String scheme(String value, String provider) {
        if (value.equalsIgnoreCase("provider") || value.equalsIgnoreCase(provider)) {
            return provider;
        }
        if (!value.equalsIgnoreCase(STANDARD)) {
            throw new IllegalArgumentException("must be provider or " + STANDARD);
        }
        return STANDARD;
    }

    private static Secret basic(Section basic) {
        String pair = basic.required("user", Values::text).orElse("") + ":"
                + basic.required("password", Values::text).orElse("");
        return new Secret("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }

    /** Signed as of now, because a provider's library refuses an old signature. */
    HttpRequest request(String eventId, byte[] payload, long attempt, Instant now) {
        String id = eventId.matches("\\p{Graph}+") ? eventId : URLEncoder.encode(eventId, UTF_8);
        Request signed = signer.sign(id, payload, now);
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .POST(HttpRequest.BodyPublishers.ofByteArray(signed.body()))
                .header("Content-Type", "application/json; charset=utf-8")
                .header("User-Agent", "Semel")
                .header("Idempotency-Key", id)
                .header("Semel-Attempt", Long.toString(attempt));
        signed.headers().forEach(request::setHeader);
        if (authorization != null) {
            request.setHeader("Authorization", authorization.reveal());
        }
        return request.build();
    }
}
