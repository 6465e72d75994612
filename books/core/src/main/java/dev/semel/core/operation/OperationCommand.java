package dev.semel.core.operation;

import dev.semel.core.Fact;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the machine wants done. All but {@link AskProvider} commit together with the operations' new states. */
public sealed interface OperationCommand {
    /** Stores a new operation, or arms again one that never ran. */
    record Begin(Operation operation) implements OperationCommand {}

    /** Replaces what the books hold under the key. No facts withdraw it. */
    record Book(Operation operation, OwnFacts.Key key, List<Fact> facts) implements OperationCommand {}

    record OpenCase(Operation operation, CaseReason reason) implements OperationCommand {}

    record CloseCase(Operation operation, CaseReason reason) implements OperationCommand {}

    /**
     * Calls the provider, after the commit and under the operation's lease. The result goes back in as {@link OperationInput.Asked}.
     *
     * @param sendBy the moment after which it must not be sent; null if nothing is to be sent
     */
    record AskProvider(
            Operation operation,
            @Nullable Instant sendBy,
            boolean lookUp,
            @Nullable String providerId) implements OperationCommand {

        public boolean isFirstSend() {
            return operation.state() == OperationState.SENDING;
        }

        /** A fresh answer needs no look-up, and a provider that asks for a pause gets none. */
        public boolean looksUpAfter(Reply reply) {
            return lookUp
                    && reply.retryAfter().isZero()
                    && !(reply instanceof Reply.Answered answered && !answered.replayed());
        }
    }
}
