package dev.semel.api.operation;

import dev.semel.database.Sql;
import dev.semel.providers.api.Finding;
import dev.semel.providers.api.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One time that the provider was asked.
 *
 * @param reply null for a look-up
 */
public record Attempt(
        Instant at, String action, String outcome, @Nullable Reply reply, List<Finding> findings) {
    public static Attempt sent(Instant at, String action, Reply reply) {
        if (reply instanceof Reply.Answered answered) {
            String outcome = answered.failure() == null ? "answered" : "declined: " + answered.failure();
            return new Attempt(
                    at,
                    action,
                    outcome + (answered.replayed() ? " (its earlier answer)" : ""),
                    reply,
                    answered.findings());
        }
        String outcome = reply instanceof Reply.Rejected rejected
                ? "rejected: " + rejected.code()
                : reply instanceof Reply.NotRun notRun
                        ? "not run: " + notRun.reason()
                        : "unknown: " + ((Reply.Unknown) reply).reason();
        return new Attempt(at, action, outcome, reply, List.of());
    }

    public static Attempt lookedUp(Instant at, String outcome, List<Finding> findings) {
        return new Attempt(at, "look-up", outcome, null, findings);
    }

    public Duration retryAfter() {
        return reply instanceof Reply.NotRun notRun
                ? notRun.retryAfter()
                : reply instanceof Reply.Unknown unknown ? unknown.retryAfter() : Duration.ZERO;
    }

    public void write(Sql sql, String operationId) {
        sql.update(
                "INSERT INTO attempts (operation_id, at, action, outcome) VALUES (?, ?, ?, ?)",
                operationId,
                at,
                action,
                outcome);
    }
}
