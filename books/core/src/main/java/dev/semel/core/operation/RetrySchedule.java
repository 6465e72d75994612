package dev.semel.core.operation;

import java.time.Duration;
import java.time.Instant;

/** When to ask a provider again. */
final class RetrySchedule {
    private static final Duration EAGER_FOR = Duration.ofMinutes(10);
    private static final long EAGER_GAP_MILLIS = 30_000;
    private static final long LONGEST_GAP_MILLIS = Duration.ofHours(1).toMillis();
    private static final long CHECKOUT_GAP_MILLIS = Duration.ofDays(1).toMillis();

    /** A bank debit or a refund can rightly stay pending for days. */
    private static final Duration PENDING_FOR = Duration.ofDays(14);

    private RetrySchedule() {}

    /** The operation after one more ask. The gap counts from the ask's start, so that a slow one does not stretch it. */
    static Operation afterAsk(Operation operation, Instant askedAt, Duration pause, OperationMachine.Context context) {
        boolean pending =
                operation.state() == OperationState.PROCESSING && PENDING_FOR.compareTo(context.resolveFor()) > 0;
        Instant end = operation.createdAt().plus(pending ? PENDING_FOR : context.resolveFor());
        if (!askedAt.isBefore(end)) {
            return operation.with(operation.retry().asked(null));
        }
        Duration age = Duration.between(operation.createdAt(), askedAt);
        long longest =
                age.compareTo(EAGER_FOR) < 0 ? EAGER_GAP_MILLIS : Math.min(age.toMillis() / 4, LONGEST_GAP_MILLIS);
        // Most checkouts are abandoned, and asking hourly about each would use up the account's allowance of reads.
        longest = operation.isCheckout() && operation.state() == OperationState.PROCESSING
                ? CHECKOUT_GAP_MILLIS
                : longest;
        // The first gaps are short at any age, because an outage or a clock step can age an operation without an ask.
        long gap = Math.min(2_000L << Math.min(operation.retry().asks(), 16), longest);
        Instant jittered = askedAt.plusMillis((long) (gap * (1 + context.jitter()) / 2));
        Instant next = jittered.isBefore(end) ? jittered : end;
        Instant notBefore = context.now().plus(pause);
        return operation.with(operation.retry().asked(next.isAfter(notBefore) ? next : notBefore));
    }
}
