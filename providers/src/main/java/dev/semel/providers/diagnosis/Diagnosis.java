package dev.semel.providers.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.config.Secret;
import dev.semel.providers.Admission;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.SecretLabel;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.signature.Claim;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.signature.SigningSecret;
import dev.semel.providers.signature.Verifier;
import dev.semel.providers.source.Providers;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds why a request is refused, by undoing one common mistake at a time until its signature verifies. */
public final class Diagnosis {
    /** Ways in which the sender's copy of a secret can differ from Semel's. */
    private record Slip(String cause, String difference, UnaryOperator<String> senders) {}

    private static final String BODY_ALONE =
            " The capture was taken as a body alone: it neither begins with headers nor is valid JSON that holds headers and body.";
    private static final String WHITE_SPACE = "white_space";
    private static final String MISCOPIED = "miscopied_secret";
    private static final List<Slip> SLIPS = List.of(
            new Slip(
                    WHITE_SPACE,
                    "The sender's copy of %s ends in a line break. Set it there again, without.",
                    secret -> secret + "\n"),
            new Slip(
                    WHITE_SPACE,
                    "The sender's copy of %s ends in CR LF. Set it there again, without.",
                    secret -> secret + "\r\n"),
            new Slip(
                    WHITE_SPACE,
                    "The sender's copy of %s ends in a space. Set it there again, without.",
                    secret -> secret + " "),
            new Slip(
                    WHITE_SPACE,
                    "The sender's copy of %s begins with a space. Set it there again, without.",
                    secret -> " " + secret),
            new Slip(
                    WHITE_SPACE,
                    "Semel's copy of %s holds white space or an invisible character. Remove it.",
                    secret -> secret.replaceAll("[\\s\\p{Z}\\p{Cf}]", "")),
            new Slip(
                    MISCOPIED,
                    "Semel's copy of %s has quotes around it. Remove them.",
                    secret -> secret.replaceAll("^[\"']|[\"']$", "")),
            new Slip(
                    MISCOPIED,
                    "Semel's copy of %s lacks its whsec_ prefix, which is part of the key.",
                    secret -> "whsec_" + secret));

    private final Sources sources;
    private final Source source;
    private final Request request;
    private final Instant at;
    private final Verifier verifier;
    private final Scheme scheme;

    private Diagnosis(Sources sources, Source source, Request request, Instant at) {
        this.sources = sources;
        this.source = source;
        this.request = request;
        this.at = at;
        this.verifier = source.adapter().verifier();
        this.scheme = verifier.scheme();
    }

    /**
     * Explains a request as if it had arrived at the given time.
     *
     * @throws BadInputException if this process lacks the source's secrets
     */
    public static Explanation of(Sources sources, Source source, Request request, Instant at) {
        if (!source.adapter().verifier().isComplete()) {
            throw Verifier.notSet();
        }
        return new Diagnosis(sources, source, request, at).explain();
    }

    private Explanation explain() {
        Admission admission = source.admit(request, at);
        if (admission instanceof Admission.Deferred deferred) {
            admission = deferred.verdict().join();
        }
        if (admission instanceof Admission.Unsigned) {
            return new Explanation(
                    source.name(),
                    true,
                    "none",
                    true,
                    "The request is accepted. It is unsigned, so it only makes Semel ask the provider.");
        }
        if (admission instanceof Admission.Authentic authentic) {
            return new Explanation(
                    source.name(),
                    true,
                    "none",
                    true,
                    "The request is authentic: %s signed it."
                            .formatted(source.secrets().get(authentic.secret() - 1)));
        }
        Admission.Refused refused = (Admission.Refused) admission;
        String reason = refused.reason().toString();
        return switch (refused.reason()) {
            case TIMESTAMP_OUT_OF_TOLERANCE ->
                found(
                        reason,
                        "The signature is right, but " + refused.detail()
                                + ". If the request was captured earlier, give the time of its arrival. If not, check both clocks.");
            case EXPIRED_SECRET,
                    AMBIGUOUS_SIGNED_TEXT,
                    BAD_CREDENTIALS,
                    UNTRUSTED_CERTIFICATE,
                    CERTIFICATE_UNAVAILABLE,
                    TOO_MANY_UNSIGNED -> found(reason, sentence(refused.detail()));
            case MISSING_SIGNATURE, MALFORMED_SIGNATURE, MALFORMED_BODY, OTHER_PROVIDER ->
                anotherScheme()
                        .or(this::anotherSource)
                        .orElseGet(() -> found(
                                reason,
                                sentence(refused.detail()) + (request.headers().isEmpty() ? BODY_ALONE : "")));
            case NO_SECRET_MATCHES ->
                anotherScheme()
                        .or(this::anotherSource)
                        .or(this::miscopiedSecret)
                        .or(() -> changedBody(
                                WHITE_SPACE,
                                Originals.byWhiteSpace(request.body()).stream(),
                                "The tool that captured it may have changed that, or else a proxy did."))
                        .or(() -> changedBody(
                                "body_reserialised",
                                Originals.byLayout(request.body()),
                                "Something on the way parsed it and wrote it anew; the bytes must pass unchanged."))
                        .or(this::otherCredential)
                        .or(this::otherLength)
                        .orElseGet(this::unknown);
        };
    }

    private Optional<Explanation> anotherSource() {
        return sources.all().stream()
                .filter(other -> !other.name().equals(source.name()))
                .flatMap(other -> {
                    Verifier theirs = other.adapter().verifier();
                    return signer(theirs, theirs.scheme(), request)
                            .or(() -> signer(theirs, scheme, request))
                            .map(secret -> found(
                                    "another_source",
                                    "It was signed with %s of the source %s. Send it to /webhooks/%s, or give this source its own endpoint's secret."
                                            .formatted(secret, other.name(), other.name())))
                            .stream();
                })
                .findFirst();
    }

    private Optional<Explanation> anotherScheme() {
        return scheme.nearMisses().stream()
                .filter(miss -> signer(verifier, miss.scheme(), request).isPresent())
                .map(miss -> found(miss.cause(), miss.meaning()))
                .findFirst();
    }

    private Optional<Explanation> miscopiedSecret() {
        Claim claim = scheme.claimOf(request);
        return verifier.secrets().stream()
                .flatMap(secret -> SLIPS.stream()
                        .filter(slip -> isSigned(
                                claim,
                                scheme,
                                new Secret(slip.senders().apply(secret.text().reveal()))))
                        .map(slip -> found(slip.cause(), slip.difference().formatted(secret.label()))))
                .findFirst();
    }

    private Optional<Explanation> changedBody(String cause, Stream<Originals.Original> originals, String advice) {
        return originals
                .filter(original -> signer(
                                verifier,
                                scheme,
                                new Request(request.headers(), original.body().getBytes(UTF_8)))
                        .isPresent())
                .map(original -> found(
                        cause,
                        "The secret is right, and the body that was signed %s. %s"
                                .formatted(original.change(), advice)))
                .findFirst();
    }

    private Optional<Explanation> otherCredential() {
        Provider provider = Providers.named(source.provider());
        return verifier.secrets().stream()
                .filter(secret ->
                        provider.otherKeys().stream().anyMatch(secret.text().reveal()::startsWith))
                .map(secret -> guessed(
                        "api_key_as_secret",
                        sentence("%s looks like an API key or another credential. Use %s"
                                .formatted(secret.label(), provider.secret()))))
                .findFirst();
    }

    private Optional<Explanation> otherLength() {
        return Optional.ofNullable(request.header("Content-Length"))
                .filter(length -> length.matches("\\d{1,9}") && Integer.parseInt(length) != request.body().length)
                .map(length -> guessed(
                        "body_changed",
                        "The body has %d bytes and Content-Length says %s, so it was cut or rewritten, perhaps by the tool that captured it."
                                .formatted(request.body().length, length)));
    }

    private Explanation unknown() {
        List<String> unchecked = sources.all().stream()
                .filter(other -> !other.adapter().verifier().isComplete())
                .map(Source::name)
                .toList();
        return guessed(
                Refusal.NO_SECRET_MATCHES.toString(),
                "No secret fits, nor does any common slip in a secret or a body. Most likely the secret is another endpoint's or another mode's: use %s. Otherwise the request was altered."
                                .formatted(Providers.named(source.provider()).secret())
                        + (unchecked.isEmpty()
                                ? ""
                                : " Not set here, and so not tried: the secrets of " + String.join(", ", unchecked)
                                        + "."));
    }

    private static Optional<SecretLabel> signer(Verifier secrets, Scheme scheme, Request request) {
        Claim claim = scheme.claimOf(request);
        return secrets.secrets().stream()
                .filter(secret -> isSigned(claim, scheme, secret.text()))
                .map(SigningSecret::label)
                .findFirst();
    }

    private static boolean isSigned(Claim claim, Scheme scheme, Secret secret) {
        try {
            return claim.isSignedBy(scheme.key(secret));
        } catch (IllegalArgumentException notAKeyOfThisScheme) {
            return false;
        }
    }

    private Explanation found(String cause, String detail) {
        return new Explanation(source.name(), false, cause, true, detail);
    }

    private Explanation guessed(String cause, String detail) {
        return new Explanation(source.name(), false, cause, false, detail);
    }

    private static String sentence(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".";
    }
}
