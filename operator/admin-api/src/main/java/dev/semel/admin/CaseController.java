package dev.semel.admin;

import static dev.semel.web.Authenticator.CALLER;
import static java.util.Objects.requireNonNullElse;

import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.providers.source.Sources;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.web.IfMalformed;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.annotation.Status;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

@OperatorApi
@Controller(value = "/admin/cases", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
record CaseController(Books books, Sources sources) {
    private static final String EXPECTED =
            "must be a JSON object with ids, kind, source, all, reason, decision or dry_run";

    record CaseQuery(
            @QueryValue @Nullable CaseState state,
            @QueryValue @Nullable CaseKind kind,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /** List cases, newest first. */
    @Get
    Page<Cases.Case> listCases(@RequestBean CaseQuery query) {
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> books.cases().list(sql, query.state(), query.kind(), null, after, query.limit()));
    }

    /** Get a case with the ledger's events on its subject. */
    @Get("/{id}")
    CaseDetail getCase(String id) {
        return books.snapshot(sql -> CaseDetail.of(
                sql,
                books.cases().find(sql, Query.text("id", id)).orElseThrow(() -> new Problem(404, "No such case"))));
    }

    /** Start a job that tries cases again. */
    @Post("/retry")
    @Status(HttpStatus.ACCEPTED)
    @ExecuteOn(WorkerPool.OPERATE)
    Job<CaseJob.Request, CaseJob.Result> retryCases(
            @RequestAttribute(CALLER) String operator,
            @Body @IfMalformed(value = EXPECTED, namesField = true) CaseSelection selection) {
        return submit(operator, selection, false);
    }

    /** Start a job that resolves cases. */
    @Post("/resolve")
    @Status(HttpStatus.ACCEPTED)
    @ExecuteOn(WorkerPool.OPERATE)
    Job<CaseJob.Request, CaseJob.Result> resolveCases(
            @RequestAttribute(CALLER) String operator,
            @Body @IfMalformed(value = EXPECTED, namesField = true) CaseSelection selection) {
        return submit(operator, selection, true);
    }

    /** Without this, a misspelt action would be taken for a case's ID, and answered 405. */
    @Hidden
    @Post("/{action}")
    HttpResponse<byte[]> unknownAction(String action) {
        return new Problem(404, "No such route").response();
    }

    private Job<CaseJob.Request, CaseJob.Result> submit(String operator, CaseSelection selection, boolean resolve) {
        List<String> ids = selection.checkedIds();
        return books.transaction(sql -> {
            for (String id : ids) {
                if (books.cases().find(sql, id).isEmpty()) {
                    throw new Problem(404, "No such case: " + id);
                }
            }
            CaseJob.Request request = new CaseJob.Request(
                    ids,
                    selection.kind(),
                    selection.source() == null
                            ? null
                            : sources.require(selection.source()).account(),
                    resolve ? CaseResolver.requireReason(selection.reason()) : null,
                    requireNonNullElse(selection.decision(), CaseResolver.Decision.NONE),
                    selection.dryRun());
            return Jobs.submit(sql, CaseJob.KIND, operator, request);
        });
    }
}
