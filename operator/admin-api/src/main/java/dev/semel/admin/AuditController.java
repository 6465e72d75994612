package dev.semel.admin;

import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.audit.Audit;
import dev.semel.database.audit.AuditChain;
import dev.semel.database.audit.AuditFilter;
import dev.semel.database.audit.AuditHead;
import dev.semel.ledger.Books;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import org.jspecify.annotations.Nullable;

/** The routes that read, export and check the audit log. */
@OperatorApi
@Controller(value = "/admin", produces = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
record AuditController(Books books) {
    record AuditPageQuery(
            @QueryValue @Nullable String operator,
            @QueryValue @Nullable String action,
            @QueryValue @Nullable String since,
            @QueryValue @Nullable String until,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /**
     * What to look for.
     *
     * @param head one that was exported earlier
     */
    record AuditCheckQuery(@QueryValue @Nullable String head) {}

    /** List the audit log, newest first. */
    @Get("/audit")
    Page<Audit.Entry> listAudit(@RequestBean AuditPageQuery query) {
        AuditFilter filter =
                new AuditQuery(query.operator(), query.action(), query.since(), query.until()).filter(books.now());
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> Audit.list(sql, filter, after, query.limit()));
    }

    /** Download the audit log as JSON lines, oldest first, each with its hash. */
    @Get("/audit.jsonl")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = @Content(mediaType = AuditDownload.TYPE, schema = @Schema(type = "string")))
    HttpResponse<StreamedFile> downloadAudit(@RequestBean AuditQuery query) {
        return AuditDownload.of(books.database(), query.filter(books.now()));
    }

    /** Get the chain's head, to keep outside the database. */
    @Get("/audit/head")
    ExportedHead getAuditHead() {
        return new ExportedHead(books.snapshot(AuditChain::head).toString());
    }

    /** Check every entry against its hash, and that the log still holds an earlier head. Read the answer's ok. */
    @Get("/audit/check")
    @ExecuteOn(WorkerPool.OPERATE)
    AuditChain.AuditVerdict checkAudit(HttpRequest<?> request, @RequestBean AuditCheckQuery query) {
        if (query.head() == null && request.getParameters().contains("head")) {
            throw Problem.badField("head", "is empty, so nothing was checked");
        }
        return AuditChain.check(
                books.database(),
                Query.parse("head", query.head(), AuditHead::parse).orElse(null),
                () -> {});
    }
}
