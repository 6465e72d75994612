package dev.semel.api.operation;

import dev.semel.core.operation.OperationRefusal;
import java.util.Map;

/** Ends the transaction of a request or a decision that is not allowed, so that nothing of it stays and its key is free. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient OperationRefusal refusal;

    RefusedException(OperationRefusal refusal) {
        super(refusal.message(), null, false, false);
        this.refusal = refusal;
    }

    RefusedException(OperationRefusal.Reason reason, String message, Map<String, Object> details) {
        this(new OperationRefusal(reason, message, null, details));
    }

    public OperationRefusal refusal() {
        return refusal;
    }
}
