package dev.semel.api.operation;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** When to ask a provider again. */
public final class RetrySchedule {
    private static final Duration EAGER_FOR = Duration.ofMinutes(10);
    private static final long EAGER_GAP_MILLIS = 30_000;
    private static final long LONGEST_GAP_MILLIS = Duration.ofHours(1).toMillis();

    /** A bank debit or a refund can rightly stay pending for days. */
    private static final Duration PENDING_FOR = Duration.ofDays(14);

    private final Duration resolveFor;
    private final DoubleSupplier random;

    public RetrySchedule(Duration resolveFor, DoubleSupplier random) {
        this.resolveFor = resolveFor;
        this.random = random;
    }

    /** Counted from the start of the last ask, so that a slow one does not stretch the gap. Null when the schedule has ended. */
    @Nullable
    public Instant next(Operation operation, Instant askedAt, Instant notBefore) {
        Duration age = Duration.between(operation.createdAt(), askedAt);
        Duration limit = operation.state() == Operation.State.PROCESSING
                ? Collections.max(List.of(PENDING_FOR, resolveFor))
                : resolveFor;
        if (age.compareTo(limit) >= 0) {
            return null;
        }
        long gap = age.compareTo(EAGER_FOR) < 0
                ? Math.min(2_000L << Math.min(operation.progress().asks(), 10), EAGER_GAP_MILLIS)
                : Math.min(age.toMillis() / 4, LONGEST_GAP_MILLIS);
        Instant jittered = askedAt.plusMillis((long) (gap * (1 + random.getAsDouble()) / 2));
        return Collections.max(List.of(
                notBefore,
                Collections.min(List.of(jittered, operation.createdAt().plus(limit)))));
    }
}
