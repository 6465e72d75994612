package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import dev.semel.web.IfMalformed;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** The route that erases a customer. The ID travels in the body, so that no proxy logs it. */
@OperatorApi
@Controller(value = "/admin/erasures", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
record ErasureController(Approvals approvals) {
    /** Erase what the database holds about a customer, keep the money, and say what Kafka still holds. */
    @Post
    ErasureResult eraseCustomer(
            @RequestAttribute(OPERATOR) Operator operator,
            @Body
                    @IfMalformed(
                            "The body must be JSON with customer and reason, and no other field but merchant and dry_run")
                    ErasureRequest request) {
        return approvals.erase(operator, request);
    }
}
