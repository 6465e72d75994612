package dev.semel.ingest;

import static java.util.Objects.requireNonNull;

import dev.semel.providers.SecretLabel;
import dev.semel.topics.IngestActivity;
import dev.semel.topics.IngestActivity.SecretUse;
import dev.semel.topics.IngestActivity.SourceActivity;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** When a source, and each of its secrets, last took a request: here, or in any instance that was heard of. */
final class SecretUsage {
    private final Map<String, Instant> lastUsed = new ConcurrentHashMap<>();
    private final Map<String, Instant> watchedSince = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Instant> lastAccepted = new AtomicReference<>();

    void verified(String secret, Instant at) {
        lastUsed.merge(secret, at, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    void accepted(@Nullable Instant at) {
        lastAccepted.accumulateAndGet(at, IngestActivity::latest);
    }

    void learn(SourceActivity other) {
        accepted(other.lastAcceptedAt());
        for (SecretUse use : other.secrets()) {
            String id = requireNonNull(use.id());
            watchedSince.merge(id, use.watchedSince(), BinaryOperator.minBy(Comparator.naturalOrder()));
            if (use.lastUsedAt() != null) {
                verified(id, use.lastUsedAt());
            }
        }
    }

    @Nullable
    Instant lastAccepted() {
        return lastAccepted.get();
    }

    List<SecretUse> of(List<SecretLabel> secrets, Instant now) {
        return secrets.stream()
                .map(secret -> new SecretUse(
                        secret.id(),
                        secret.place(),
                        secret.name(),
                        secret.expiresAt(),
                        lastUsed.get(secret.id()),
                        watchedSince.computeIfAbsent(secret.id(), id -> now)))
                .toList();
    }
}
