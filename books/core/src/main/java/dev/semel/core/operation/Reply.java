package dev.semel.core.operation;

import dev.semel.core.Money;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one send proves about itself. Whether an earlier send had an effect is for {@link OperationMachine} to judge.
 * Reasons and codes are safe to store and show: no provider's message is in them.
 */
public sealed interface Reply {
    /** How long the provider asks to be left alone. */
    default Duration retryAfter() {
        return Duration.ZERO;
    }

    /**
     * The provider ran it, now or under the same key before.
     *
     * @param failure the provider's code, if it was declined
     * @param nextAction the step that the shopper must take, as JSON
     * @param replayed whether the provider marks this as the key's stored answer, which may be out of date
     * @param amount the amount that the reply names for this call, if it names one
     */
    record Answered(
            List<Finding> findings,
            @Nullable String failure,
            @Nullable String nextAction,
            boolean replayed,
            @Nullable Money amount)
            implements Reply {}

    /**
     * This send had no effect, because of what it asked for.
     *
     * @param replayed whether the provider marks this as the key's stored answer, which every send then gets
     */
    record Rejected(String code, @Nullable String field, boolean replayed) implements Reply {
        /** The code for a shopper's step that the provider took for another payment. It had no effect on this one. */
        public static final String ANOTHER_PAYMENT = "details_of_another_payment";
    }

    /**
     * This send had no effect, and a later one may work.
     *
     * @param needsOperator whether waiting will not help, as with a wrong API key
     */
    record NotRun(String reason, Duration retryAfter, boolean needsOperator) implements Reply {}

    /** It may have run. {@code resendable} is false where the provider says that the same key will never say more. */
    record Unknown(String reason, Duration retryAfter, boolean resendable, boolean timedOut) implements Reply {}
}
