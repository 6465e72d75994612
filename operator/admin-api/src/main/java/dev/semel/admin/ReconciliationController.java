package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;
import static dev.semel.web.Authenticator.CALLER;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.FileImports;
import dev.semel.config.Values;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.Books;
import dev.semel.reconciliation.ImportUndo;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.ResultWorkbook;
import dev.semel.reconciliation.store.ResultSheet;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.sheets.SheetPage;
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
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import org.jspecify.annotations.Nullable;

@OperatorApi
@Controller(value = "/admin/reconciliations", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
record ReconciliationController(Reconciler reconciler, Books books, Approvals approvals) {

    record DiscrepancyQuery(
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    record SheetQuery(@QueryValue @Nullable String cursor) {}

    /** Start a job that compares uploaded settlement reports with the ledger. Its ID is the reconciliation's. */
    @Post
    @Status(HttpStatus.ACCEPTED)
    @ExecuteOn(WorkerPool.OPERATE)
    Job<Reconciler.Request, Reconciler.Outcome> startReconciliation(
            @RequestAttribute(OPERATOR) Operator operator,
            @Body @IfMalformed("The body must be JSON with source and files") Reconciler.Request request) {
        if (request.fetch() != null) {
            // What is fetched is the provider's word, which the schedule imports unasked too.
            return reconciler.submit(request, operator.name());
        }
        reconciler.check(request);
        return approvals.start(operator, new FileImports.ImportReports(request));
    }

    /** Start a job that says what importing these reports would find, and keeps nothing. */
    @Post("/dry-run")
    @Status(HttpStatus.ACCEPTED)
    @ExecuteOn(WorkerPool.OPERATE)
    Job<Reconciler.Request, Reconciler.Preview> startReconciliationDryRun(
            @RequestAttribute(CALLER) String operator,
            @Body @IfMalformed("The body must be JSON with source and files") Reconciler.Request request) {
        return reconciler.submit(Reconciler.DRY_RUN, request, operator);
    }

    /** Start a job that takes back a reconciliation's lines, cases and bookings, but for what another import also holds. */
    @Post("/{id}/undo")
    @Status(HttpStatus.ACCEPTED)
    @ExecuteOn(WorkerPool.OPERATE)
    Job<ImportUndo.UndoRequest, ImportUndo.Undone> undoReconciliation(
            @RequestAttribute(OPERATOR) Operator operator, String id, @RequestBean UndoQuery query) {
        String reason = query.checkedReason();
        ImportUndo.UndoRequest request = new ImportUndo.UndoRequest(Query.text("id", id), reason);
        approvals.holdIfRequired(operator, new FileImports.UndoReports(request));
        return new ImportUndo(books, reconciler.reports()).submit(request, operator.name());
    }

    /** List the open cases that a reconciliation found. */
    @Get("/{id}/discrepancies")
    Page<RunResults.Discrepancy> listDiscrepancies(String id, @RequestBean DiscrepancyQuery query) {
        int after = Query.parse("cursor", query.cursor(), Values.integer(0, 999_999_999))
                .orElse(0);
        return books.snapshot(sql -> RunResults.discrepancies(sql, finished(sql, id), after, query.limit()));
    }

    /** Get a page of a reconciliation's lines as CSV. */
    @Get("/{id}/sheet")
    SheetPage getSheetPage(String id, @RequestBean SheetQuery query) {
        return books.snapshot(sql -> ResultSheet.page(sql, finished(sql, id), query.cursor()));
    }

    /** Download a reconciliation's lines as CSV. */
    @Get("/{id}/sheet.csv")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
    HttpResponse<StreamedFile> downloadSheet(String id) {
        return CsvDownload.of(
                books.database(),
                "reconciliation.csv",
                (sql, cursor) -> ResultSheet.page(sql, finished(sql, id), cursor));
    }

    /** Download a reconciliation's outcome, totals and lines as a workbook. */
    @Get("/{id}/sheet.xlsx")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = @Content(mediaType = WorkbookDownload.TYPE, schema = @Schema(type = "string", format = "binary")))
    HttpResponse<StreamedFile> downloadWorkbook(String id) {
        return WorkbookDownload.of(
                books.database(),
                "reconciliation.xlsx",
                (sql, cursor, workbook) -> ResultWorkbook.page(sql, finished(sql, id), cursor, workbook));
    }

    private static String finished(Sql sql, String id) {
        if (!RunResults.exist(sql, Query.text("id", id))) {
            throw new Problem(
                    404,
                    "No such finished reconciliation. Results are kept for 35 days, unless the import is undone; reconcile the files again");
        }
        return id;
    }
}
