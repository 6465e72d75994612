package dev.semel.providers;

/** An event cannot be understood. The message names the field and never its value, so it is safe to store. */
public final class UnreadableException extends RuntimeException {

    public UnreadableException(String cause) {
        super(cause, null, false, false);
    }
}
