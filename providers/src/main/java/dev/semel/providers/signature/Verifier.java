package dev.semel.providers.signature;

import dev.semel.common.BadInputException;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.SecretLabel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A scheme with one source's secrets. */
public final class Verifier {

    private final Scheme scheme;
    private final List<SigningSecret> secrets;
    private final boolean lacksSecrets;
    private final Duration tolerance;
    private final @Nullable BasicAuth basicAuth;

    /** Reads {@code secrets}, {@code basic-auth} and, where a time is signed, {@code tolerance}. */
    public Verifier(Section source, Scheme scheme) {
        this(source, scheme, SigningSecret.read(source, scheme));
    }

    /** For a source that takes unsigned requests only. */
    public static Verifier withoutSecrets(Section source, Scheme scheme) {
        return new Verifier(source, scheme, List.of());
    }

    private Verifier(Section source, Scheme scheme, List<Optional<SigningSecret>> listed) {
        this.scheme = scheme;
        this.secrets = listed.stream().flatMap(Optional::stream).toList();
        this.lacksSecrets = secrets.size() < listed.size();
        this.tolerance = scheme.signsTime()
                ? source.optional("tolerance", Values::duration).orElse(scheme.usualTolerance())
                : scheme.usualTolerance();
        this.basicAuth = source.has("basic-auth") ? new BasicAuth(source.section("basic-auth")) : null;
    }

    public Scheme scheme() {
        return scheme;
    }

    /** Those that this process was given. */
    public List<SigningSecret> secrets() {
        return secrets;
    }

    /** Whether this process was given all that ingest needs for the source. */
    public boolean isComplete() {
        return !lacksSecrets && (basicAuth == null || basicAuth.isSet());
    }

    /** Asks for the events only once the request is authentic. */
    public Admission admit(Request request, Instant now, Supplier<List<Event>> events) {
        return behindBasicAuth(request, () -> judge(scheme.claimOf(request), now, events));
    }

    /** Asks for the verdict only if the request has the source's {@code basic-auth}, or the source has none. */
    public Admission behindBasicAuth(Request request, Supplier<Admission> verdict) {
        Optional<Admission.Refused> stranger = basicAuth == null ? Optional.empty() : basicAuth.refusalOf(request);
        return stranger.isPresent() ? stranger.get() : verdict.get();
    }

    private Admission judge(Claim claim, Instant now, Supplier<List<Event>> events) {
        if (claim instanceof Claim.Pending pending) {
            return new Admission.Deferred(pending.fetch().get().thenApply(fetched -> judge(fetched, now, events)));
        }
        if (claim instanceof Claim.Unverifiable flaw) {
            return new Admission.Refused(flaw.reason(), flaw.detail());
        }
        Claim.Signed signed = (Claim.Signed) claim;
        int place = 0;
        for (Claim.Text text : signed.texts()) {
            SecretLabel secret = signerOf(text, now);
            if (secret == null) {
                return new Admission.Refused(Refusal.NO_SECRET_MATCHES, "no secret of the source made this signature");
            }
            if (secret.hasExpired(now)) {
                return new Admission.Refused(
                        Refusal.EXPIRED_SECRET,
                        "signed with %s, which expired at %s".formatted(secret, secret.expiresAt()));
            }
            place = secret.place();
        }
        // Both ways: a request dated ahead could otherwise be replayed until that date.
        long age = signed.at() == null ? 0 : now.getEpochSecond() - signed.at().getEpochSecond();
        if (Math.abs(age) > tolerance.toSeconds()) {
            return new Admission.Refused(
                    Refusal.TIMESTAMP_OUT_OF_TOLERANCE,
                    "the signed time is %d seconds %s Semel's clock; the tolerance is %d"
                            .formatted(Math.abs(age), age > 0 ? "behind" : "ahead of", tolerance.toSeconds()));
        }
        return new Admission.Authentic(events.get(), place);
    }

    /** During a rotation a sender may sign with two secrets, and the expired one must not hide the other. */
    private @Nullable SecretLabel signerOf(Claim.Text text, Instant now) {
        SecretLabel expired = null;
        for (SigningSecret secret : secrets) {
            if (text.isSignedBy(secret.key())) {
                if (!secret.label().hasExpired(now)) {
                    return secret.label();
                }
                expired = secret.label();
            }
        }
        return expired;
    }

    /**
     * Signs with the first secret that is in force.
     *
     * @throws BadInputException if there is none that can
     */
    public Request sign(String eventId, byte[] body, Instant now) {
        Optional<Key> key = secrets.stream()
                .filter(secret -> !secret.label().hasExpired(now))
                .map(SigningSecret::key)
                .filter(Key::canSign)
                .findFirst();
        if (key.isEmpty()) {
            throw isComplete()
                    ? new BadInputException(
                            "The source cannot sign: it has no secrets, or each has expired or is a public key.")
                    : notSet();
        }
        return withBasicAuth(scheme.sign(key.get(), eventId, body, now));
    }

    public Request withBasicAuth(Request request) {
        if (basicAuth == null) {
            return request;
        }
        if (!basicAuth.isSet()) {
            throw notSet();
        }
        return basicAuth.addTo(request);
    }

    public static BadInputException notSet() {
        return new BadInputException(
                "The source's secrets or basic-auth are not set in this process. Run the command with --config where they are.");
    }
}
