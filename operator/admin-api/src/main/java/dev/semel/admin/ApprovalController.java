package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approval;
import dev.semel.admin.approval.ApprovalState;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.approval.AwaitsApprovalException;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Error;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The routes for requests that wait for a second person. */
@OperatorApi
@Controller(value = "/admin/approvals", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
record ApprovalController(Approvals approvals) {
    record ApprovalQuery(
            @QueryValue @Nullable ApprovalState state,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    record RejectQuery(@QueryValue @Nullable String reason) {}

    /** List requests for approval, newest first. */
    @Get
    Page<Approval> listApprovals(@RequestAttribute(OPERATOR) Operator operator, @RequestBean ApprovalQuery query) {
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return approvals.list(operator, query.state(), after, query.limit());
    }

    /** Get a request with its effect in money. */
    @Get("/{id}")
    Approval getApproval(@RequestAttribute(OPERATOR) Operator operator, String id) {
        return approvals.find(operator, id);
    }

    /** Approve another operator's request. While the answer's state is checking, get it again: it can still be refused. */
    @Post("/{id}/approve")
    Approval approveRequest(@RequestAttribute(OPERATOR) Operator operator, String id) {
        return approvals.approve(operator, id);
    }

    /** Reject a request, or take back your own. */
    @Post("/{id}/reject")
    Approval rejectRequest(@RequestAttribute(OPERATOR) Operator operator, String id, @RequestBean RejectQuery query) {
        return approvals.reject(operator, id, query.reason());
    }

    /** It is no success, so that a program which knows nothing of approvals cannot take the change for made. */
    @Error(global = true)
    HttpResponse<byte[]> awaitsApproval(AwaitsApprovalException held) {
        return new Problem(409, String.valueOf(held.getMessage()))
                .with("code", "approval_required")
                .with("approval_id", held.approvalId())
                .header("Location", "/admin/approvals/" + held.approvalId())
                .response();
    }
}
