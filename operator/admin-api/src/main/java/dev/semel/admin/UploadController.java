package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.FileImports;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.Importer;
import dev.semel.importer.PaymentsUndo;
import dev.semel.ledger.Books;
import dev.semel.web.IfMalformed;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.annotation.Status;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;

@OperatorApi
@Controller(value = "/admin", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
record UploadController(Books books, Importer importer, Approvals approvals) {

    record PieceQuery(
            @QueryValue(defaultValue = "0") @Schema(minimum = "0", maximum = "" + (Upload.MOST_PIECES - 1))
            int piece) {}

    /**
     * Store one piece of a file, for an import or a reconciliation. Each piece but the last has 1 MiB.
     *
     * @param id 32 random hexadecimal digits
     */
    @Post("/uploads/{id}")
    UploadedPiece uploadPiece(String id, @RequestBean PieceQuery query, @Body byte[] content) {
        if (!Upload.isId(id)) {
            throw Problem.badField("id", "must be 32 random hexadecimal digits");
        }
        books.run(sql -> Upload.add(sql, id, query.piece(), content));
        return new UploadedPiece(content.length);
    }

    /** Start a job that imports the payments in an uploaded file. */
    @Post("/imports")
    @Status(HttpStatus.ACCEPTED)
    Job<ImportRequest, Importer.Result> startImport(
            @RequestAttribute(OPERATOR) Operator operator,
            @Body @IfMalformed("The body is not the JSON of an import") ImportRequest request) {
        Upload file = request.file();
        if (request.source() == null
                || file == null
                || file.name() == null
                || !Upload.isId(String.valueOf(file.id()))) {
            throw new Problem(400, "The body needs a source, and a file with the id, name and bytes of an upload");
        }
        if (!request.dryRun()) {
            approvals.holdIfRequired(operator, new FileImports.ImportPayments(request));
        }
        return importer.submit(request, operator.name());
    }

    /** Start a job that takes back an import's payments, but for those that another import also holds. */
    @Post("/imports/{id}/undo")
    @Status(HttpStatus.ACCEPTED)
    Job<PaymentsUndo.PaymentsUndoRequest, PaymentsUndo.PaymentsUndone> undoImport(
            @RequestAttribute(OPERATOR) Operator operator, String id, @RequestBean UndoQuery query) {
        String reason = query.checkedReason();
        var request = new PaymentsUndo.PaymentsUndoRequest(Query.text("id", id), reason);
        approvals.holdIfRequired(operator, new FileImports.UndoPayments(request));
        return new PaymentsUndo(books).submit(request, operator.name());
    }
}
