package dev.semel.console;

import dev.semel.admin.approval.Approvals;
import dev.semel.admin.approval.Previews;
import dev.semel.admin.change.FileImports;
import dev.semel.common.BadInputException;
import dev.semel.console.view.Form;
import dev.semel.console.view.JobForm;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.Importer;
import dev.semel.importer.PaymentsUndo;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The payments from before Semel. An import here always begins as a preview, and so does its undoing. */
@Controller(value = "/console/import", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
record ImportPageController(PageHandler pages, Books books, Sources sources, Approvals approvals) {
    @Get
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, context -> page(context, context.query(), Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> preview(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                List<Upload> files = form.uploads();
                if (files.size() != 1 || !Upload.isWellFormed(files.get(0))) {
                    throw new BadInputException("Choose one file, with a name of up to 255 characters");
                }
                ImportRequest payments = new ImportRequest(
                        sources.require(form.get("source")).name(),
                        files.get(0),
                        false,
                        form.orNull("as_of"),
                        form.orNull("time_zone"),
                        form.orNull("date_order"),
                        form.orNull("decimal_mark"),
                        !form.get("minor_units").isEmpty(),
                        form.orNull("order_column"),
                        form.orNull("sub_account"));
                payments.check(books.now());
                return HtmlResponses.redirect(Links.job(
                        new Previews(approvals).begin(context.user(), new FileImports.ImportPayments(payments))));
            } catch (RuntimeException e) {
                return page(context, form, Notice.of(e));
            }
        });
    }

    @Post(value = "/{id}/undo", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> previewUndo(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            var undo = new PaymentsUndo.PaymentsUndoRequest(Query.text("id", id), form.orNull("reason"));
            return HtmlResponses.redirect(
                    Links.job(new Previews(approvals).begin(context.user(), new FileImports.UndoPayments(undo))));
        });
    }

    private HttpResponse<byte[]> page(PageContext context, Form form, Notice notice) {
        JobForm page = JobForm.read(books, sources, Importer.KIND, context, form, notice);
        return HtmlResponses.page("paymentImport", context, page).status(notice.status());
    }
}
