package dev.semel.common;

/** What a user gave is wrong: a command line, a request or a file. The message names the cause. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }
}
