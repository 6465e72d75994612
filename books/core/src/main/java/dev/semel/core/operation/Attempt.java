package dev.semel.core.operation;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One time that the provider was asked.
 *
 * @param action and {@code outcome} are the words for the payment's history
 * @param reply null for a look-up
 */
public record Attempt(
        Instant at, String action, String outcome, @Nullable Reply reply, List<Finding> findings) {

    public static Attempt sent(Instant at, String action, Reply reply) {
        List<Finding> findings = reply instanceof Reply.Answered answered ? answered.findings() : List.of();
        return new Attempt(at, action, describe(reply), reply, findings);
    }

    public static Attempt lookedUp(Instant at, String outcome, List<Finding> findings) {
        return new Attempt(at, "look-up", outcome, null, findings);
    }

    private static String describe(Reply reply) {
        if (reply instanceof Reply.Answered answered) {
            String outcome = answered.failure() == null ? "answered" : "declined: " + answered.failure();
            return answered.replayed() ? outcome + " (its earlier answer)" : outcome;
        }
        if (reply instanceof Reply.Rejected rejected) {
            return "rejected: " + rejected.code();
        }
        return reply instanceof Reply.NotRun notRun
                ? "not run: " + notRun.reason()
                : "unknown: " + ((Reply.Unknown) reply).reason();
    }
}
