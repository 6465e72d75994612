package dev.semel.common;

/** A failure that an operator can mend. The message names cause and remedy, and is shown without a stack trace. */
public final class OperatorException extends RuntimeException {

    public OperatorException(String message) {
        super(message);
    }

    public OperatorException(String message, Throwable cause) {
        super(message, cause);
    }
}
