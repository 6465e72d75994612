package dev.semel.console;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.web.Problem;

/** What a page has to tell of the request that led to it. */
public record Notice(int status, String text) {
    static final Notice NONE = new Notice(200, "");

    static Notice done(String text) {
        return new Notice(200, text);
    }

    /** Throws the failure on if it is a bug rather than something to tell an operator. */
    static Notice of(RuntimeException failure) {
        if (failure instanceof OutageException outage) {
            return new Notice(503, outage.dependency() + " is not answering. Try again.");
        }
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof Problem problem) {
            return new Notice(problem.response().code(), message);
        }
        if (failure instanceof BadInputException) {
            return new Notice(400, message);
        }
        if (failure instanceof OperatorException) {
            return new Notice(409, message);
        }
        throw failure;
    }

    public boolean isFailure() {
        return status >= 400;
    }
}
