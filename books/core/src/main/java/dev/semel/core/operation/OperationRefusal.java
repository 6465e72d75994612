package dev.semel.core.operation;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a request or a decision is not allowed. Nothing has changed.
 *
 * @param paymentId the payment that stands in the way, if one does
 * @param details more for a client's program to read, by field name
 */
public record OperationRefusal(
        Reason reason, String message, @Nullable String paymentId, Map<String, Object> details) {
    public enum Reason {
        ORDER_HAS_PAYMENT,
        OPERATION_UNRESOLVED,
        WRONG_STATE,
        AMOUNT_TOO_LARGE,
        PARTIAL_CANCELLATION,
        NO_SUCH_PAYMENT,
        KEY_IN_USE,
        KEY_REUSED,
        LEDGER_BEHIND
    }

    OperationRefusal(Reason reason, String message, String paymentId) {
        this(reason, message, paymentId, Map.of());
    }
}
