package dev.semel.sandbox;

import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys that a provider remembers. */
final class IdempotencyKeys {
    private final Map<Key, Use> uses = new HashMap<>();
    private final Clock clock;

    record Key(String scope, String text) {}

    /** A key's first use. It is in flight until it has a reply. */
    static final class Use {
        final String fingerprint;
        private final Instant forgottenAt;
        volatile @Nullable SandboxResponse reply;

        private Use(String fingerprint, Instant forgottenAt) {
            this.fingerprint = fingerprint;
            this.forgottenAt = forgottenAt;
        }
    }

    IdempotencyKeys(Clock clock) {
        this.clock = clock;
    }

    Optional<Use> find(Key key) {
        return Optional.ofNullable(uses.get(key)).filter(use -> clock.instant().isBefore(use.forgottenAt));
    }

    /** A call without a key gets a use that nobody can find again. */
    Use begin(Key key, ReceivedCall call) {
        Use use = new Use(call.fingerprint(), clock.instant().plus(call.keyRetention()));
        if (!key.text().isEmpty()) {
            uses.put(key, use);
        }
        return use;
    }

    void forget(Key key) {
        uses.remove(key);
    }
}
