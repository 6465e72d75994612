package dev.semel.providers.api;

import dev.semel.core.operation.Finding;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Reply;
import dev.semel.providers.UnsupportedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One source's way to call its provider. Look-ups throw {@link OutageException} when they get no usable answer. */
public interface ProviderApi {

    /** Refuses with {@link UnsupportedException} what this provider cannot do. */
    Call prepare(Instruction instruction);

    /** Refuses the options that {@link #prepare} would refuse, for an instruction that needs no call. */
    void checkOptions(Instruction instruction);

    /** The same settings over another transport. */
    ProviderApi over(Transport transport);

    /** Makes one attempt, under the operation's ID as idempotency key. */
    Reply send(Instruction instruction, Call call, Instant firstSentAt);

    /** How long after the first send the provider is sure to remember the key, less a margin. */
    Duration keyLifetime();

    /** How many calls may be under way at once. */
    int concurrency();

    /** Whether a payment that is made at this time, and is to be captured at once, needs a capture call after its authorisation. */
    default boolean capturesSeparately(Instant at) {
        return false;
    }

    /** Whether a payment that the provider has not named can be cancelled by the ID of its operation. */
    default boolean cancelsByReference() {
        return false;
    }

    default boolean canLookUp() {
        return false;
    }

    /** Looks for what an instruction made. Finding nothing proves nothing. */
    default List<Finding> lookUp(Instruction instruction, @Nullable String providerId, Instant firstSentAt) {
        return List.of();
    }

    /** All that the provider now holds on a payment. */
    default List<Finding> retrieve(String providerId, @Nullable String subAccount) {
        return List.of();
    }
}
