package dev.semel.admin;

import static dev.semel.web.Authenticator.CALLER;

import dev.semel.repair.restore.WriteGate;
import dev.semel.repair.restore.WriteGate.WriteStatus;
import dev.semel.web.Problem;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** The routes for the hold on API writes after a restore. */
@OperatorApi
@Controller(value = "/admin/writes", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
public record WriteHoldController(WriteGate gate) {
    private static final int LONGEST_REASON = 1_000;

    public record ReleaseQuery(
            @QueryValue @Nullable String reason,
            @QueryValue @Nullable String payment) {}

    /** Whether API writes are held, what the hold waits for, and which payments a restore has left missing. */
    @Get
    public WriteStatus writeStatus() {
        return gate.status();
    }

    /** Take writes although the books may lack payments. With a missing payment's ID, let its order be paid again. */
    @Post("/release")
    public WriteStatus releaseWrites(@RequestAttribute(CALLER) String operator, @RequestBean ReleaseQuery query) {
        String reason = query.reason();
        if (reason == null || reason.isBlank() || reason.length() > LONGEST_REASON) {
            throw Problem.badField("reason", "must say why, in at most " + LONGEST_REASON + " characters");
        }
        if (query.payment() == null) {
            gate.release(operator, reason);
        } else {
            gate.releaseOrderOf(query.payment(), operator, reason);
        }
        return gate.status();
    }
}
