package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;
import static dev.semel.web.Authenticator.CALLER;

import dev.semel.admin.access.Operator;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@OperatorApi
@Controller(value = "/admin", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
record JobController(Books books) {

    record JobQuery(
            @QueryValue @Nullable String kind,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /** List jobs, newest first. Each has the request and the result of the route that started it. */
    @Get("/jobs")
    Page<Job<?, ?>> listJobs(@RequestBean JobQuery query) {
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> Jobs.list(sql, query.kind(), after, query.limit()));
    }

    /** Get a job. It has the request and the result of the route that started it. */
    @Get("/jobs/{id}")
    Job<?, ?> getJob(@RequestAttribute(OPERATOR) Operator operator, String id) {
        return found(books.snapshot(sql -> Jobs.find(sql, Query.text("id", id))).filter(operator::maySee));
    }

    /** Cancel a job. What it has committed stays. */
    @Post("/jobs/{id}/cancel")
    @ExecuteOn(WorkerPool.OPERATE)
    Job<?, ?> cancelJob(@RequestAttribute(CALLER) String operator, String id) {
        return found(books.transaction(sql -> Jobs.cancel(sql, Query.text("id", id), operator)));
    }

    private static Job<?, ?> found(Optional<Job<?, ?>> job) {
        return job.orElseThrow(() -> new Problem(404, "No such job"));
    }
}
