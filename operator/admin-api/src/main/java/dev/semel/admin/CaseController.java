package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;
import static java.util.Objects.requireNonNullElse;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.CaseDecision;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.web.IfMalformed;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import dev.semel.web.access.Permission;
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
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@OperatorApi
@Controller(value = "/admin/cases", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
record CaseController(Books books, Sources sources, Approvals approvals) {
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
    Page<Cases.Case> listCases(@RequestAttribute(OPERATOR) Operator operator, @RequestBean CaseQuery query) {
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        List<String> within =
                operator.may(Permission.VIEW, null) ? null : operator.accounts(Permission.VIEW, books.accounts());
        return books.snapshot(
                sql -> books.cases().list(sql, query.state(), query.kind(), within, after, query.limit()));
    }

    /** Get a case with the ledger's events on its subject. */
    @Get("/{id}")
    CaseDetail getCase(@RequestAttribute(OPERATOR) Operator operator, String id) {
        return books.snapshot(sql -> CaseDetail.of(
                sql, visible(sql, operator, Query.text("id", id)).orElseThrow(() -> new Problem(404, "No such case"))));
    }

    /** Start a job that tries cases again. */
    @Post("/retry")
    @Status(HttpStatus.ACCEPTED)
    @ExecuteOn(WorkerPool.OPERATE)
    Job<CaseJob.Request, CaseJob.Result> retryCases(
            @RequestAttribute(OPERATOR) Operator operator,
            @Body @IfMalformed(value = EXPECTED, namesField = true) CaseSelection selection) {
        return submit(operator, selection, false);
    }

    /** Start a job that resolves cases. */
    @Post("/resolve")
    @Status(HttpStatus.ACCEPTED)
    @ExecuteOn(WorkerPool.OPERATE)
    Job<CaseJob.Request, CaseJob.Result> resolveCases(
            @RequestAttribute(OPERATOR) Operator operator,
            @Body @IfMalformed(value = EXPECTED, namesField = true) CaseSelection selection) {
        return submit(operator, selection, true);
    }

    /** Without this, a misspelt action would be taken for a case's ID, and answered 405. */
    @Hidden
    @Post("/{action}")
    HttpResponse<byte[]> unknownAction(String action) {
        return new Problem(404, "No such route").response();
    }

    private Job<CaseJob.Request, CaseJob.Result> submit(Operator operator, CaseSelection selection, boolean resolve) {
        List<String> ids = selection.checkedIds();
        // To a limited operator, an unknown source is refused like another merchant's, without a list of all sources.
        Source source = selection.source() == null
                ? null
                : operator.may(Permission.VIEW, null)
                        ? sources.require(selection.source())
                        : sources.named(selection.source()).orElse(null);
        Stream<Optional<String>> merchants = ids.isEmpty()
                ? Stream.of(Optional.ofNullable(source).map(Source::merchant))
                : books
                        .snapshot(sql -> ids.stream()
                                .map(id -> visible(sql, operator, id)
                                        .orElseThrow(() -> new Problem(404, "No such case: " + id)))
                                .toList())
                        .stream()
                        .map(found -> books.accounts().merchantOf(found.account()));
        merchants
                .distinct()
                .forEach(merchant -> approvals
                        .operators()
                        .require(
                                operator,
                                resolve ? Permission.DECIDE_CASES : Permission.RETRY,
                                merchant.orElse(null),
                                resolve ? "resolving cases" : "retrying cases"));
        CaseJob.Request request = new CaseJob.Request(
                ids,
                selection.kind(),
                source == null ? null : source.account(),
                resolve ? CaseResolver.requireReason(selection.reason()) : null,
                requireNonNullElse(selection.decision(), CaseResolver.Decision.NONE),
                selection.dryRun());
        if (request.reason() != null
                && !request.dryRun()
                && approvals.settings().required()) {
            List<String> chosen = !ids.isEmpty()
                    ? ids
                    : books.snapshot(sql -> Cases.openIds(
                            sql, request.kind(), request.account(), books.now(), "", CaseDecision.MOST_CASES + 1));
            approvals.holdIfRequired(operator, new CaseDecision(chosen, request.decision(), request.reason()));
        }
        return books.transaction(sql -> Jobs.submit(sql, CaseJob.KIND, operator.name(), request));
    }

    private Optional<Cases.Case> visible(Sql sql, Operator operator, String id) {
        return books.cases()
                .find(sql, id)
                .filter(found -> operator.mayIn(Permission.VIEW, books.accounts(), found.account()));
    }
}
