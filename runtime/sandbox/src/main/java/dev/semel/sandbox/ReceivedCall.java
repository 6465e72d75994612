package dev.semel.sandbox;

import java.time.Duration;
import java.util.Optional;

/** An authenticated request to a known endpoint, and its provider's manner of answering. */
interface ReceivedCall {
    /** The endpoint's name, for counting. */
    String route();

    /** Checks the parameters, changing nothing. A rejection here is not stored under the idempotency key. */
    Work validate();

    /** The card that this call would charge, if it would charge one. */
    Optional<TestCard> card();

    /** Keys in different scopes never meet. */
    String keyScope();

    Duration keyRetention();

    /** Equal for requests that the provider treats as the same. */
    String fingerprint();

    /** The answer to a key that has been used and is no longer in flight. */
    SandboxResponse repeated(SandboxResponse stored, boolean sameFingerprint);

    /** Whether a 500 is replayed for its key like any other answer. */
    boolean storesServerErrors();

    SandboxResponse serverError();

    SandboxResponse keyInFlight();

    SandboxResponse rateLimited();

    SandboxResponse methodNotConfigured();

    /** A refusal that comes before the key is looked up, as when the token has been deleted since the first send. */
    SandboxResponse refusedResend();

    /** Adds the headers that every answer has. */
    SandboxResponse finish(SandboxResponse reply);
}
