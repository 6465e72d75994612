package dev.semel.common;

/** What a user gave is wrong: a command line, a request or a file. The message names the cause. */
public final class BadInputException extends RuntimeException {

    public BadInputException(String message) {
        super(message);
    }
}
