package dev.semel.console;

import dev.semel.admin.CsvDownload;
import dev.semel.admin.WorkbookDownload;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.approval.Previews;
import dev.semel.admin.change.FileImports;
import dev.semel.config.Values;
import dev.semel.console.view.Form;
import dev.semel.console.view.JobForm;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.Page;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.ImportUndo;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.ResultWorkbook;
import dev.semel.reconciliation.fetch.Fetch;
import dev.semel.reconciliation.fetch.FetchRequest;
import dev.semel.reconciliation.store.ResultSheet;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import jakarta.inject.Named;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

@Controller(value = "/console/reconciliation", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record ReconciliationPageController(
        PageHandler pages,
        Books books,
        Sources sources,
        Reconciler reconciler,
        Approvals approvals,
        @Named(WorkerPool.READ) WorkerPool readers) {
    private static final int PAGE = 50;

    /** {@code discrepancies} is null until the job is done, and again once its results have expired. */
    public record Run(
            Job<Reconciler.Request, Reconciler.Outcome> job,
            @Nullable Page<RunResults.Discrepancy> discrepancies,
            long stillOpen) {}

    /** {@code fetchable} are the sources whose provider can be asked for its lines. */
    public record Forms(JobForm runs, List<String> fetchable) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> form(HttpRequest<?> request) {
        return pages.show(request, context -> form(context, context.query(), Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> submit(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                var reports = new Reconciler.Request(
                        form.get("source"),
                        form.uploads(),
                        form.orNull("time_zone"),
                        form.orNull("date_order"),
                        form.orNull("decimal_mark"));
                reconciler.check(reports);
                var change = new FileImports.ImportReports(reports);
                return HtmlResponses.redirect(Links.job(
                        form.get("preview").isEmpty()
                                ? approvals.start(context.user(), change)
                                : new Previews(approvals).begin(context.user(), change)));
            } catch (RuntimeException e) {
                return form(context, form, Notice.of(e));
            }
        });
    }

    @Post(value = "/fetch", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> fetch(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                FetchRequest fetch = FetchRequest.parse(
                        form.get("since"),
                        form.orNull("until"),
                        form.orNull("time_zone"),
                        form.get("sub_account").isEmpty() ? List.of() : List.of(form.get("sub_account")),
                        books.now());
                return HtmlResponses.redirect(Links.job(
                        reconciler.submit(Reconciler.Request.fetching(form.get("source"), fetch), context.operator())));
            } catch (RuntimeException e) {
                return form(context, form, Notice.of(e));
            }
        });
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, context -> {
            int after = context.query()
                    .get("cursor", Values.integer(0, 999_999_999))
                    .orElse(0);
            Run run = books.snapshot(sql -> new Run(
                    JobForm.find(sql, Reconciler.KIND, id),
                    RunResults.exist(sql, id) ? RunResults.openDiscrepancies(sql, id, after, PAGE) : null,
                    RunResults.stillOpen(sql, id)));
            return HtmlResponses.page("reconciliationJob", context, run);
        });
    }

    @Post(value = "/{id}/undo", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> previewUndo(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            String run = books.snapshot(sql -> JobForm.find(sql, Reconciler.KIND, id))
                    .id();
            var undo = new FileImports.UndoReports(new ImportUndo.UndoRequest(run, form.orNull("reason")));
            return HtmlResponses.redirect(Links.job(new Previews(approvals).begin(context.user(), undo)));
        });
    }

    @Get("/{id}/sheet.csv")
    CompletableFuture<HttpResponse<?>> downloadCsv(HttpRequest<?> request, @PathVariable String id) {
        return download(
                request,
                id,
                () -> CsvDownload.of(
                        books.database(), "reconciliation.csv", (sql, cursor) -> ResultSheet.page(sql, id, cursor)));
    }

    @Get("/{id}/sheet.xlsx")
    CompletableFuture<HttpResponse<?>> downloadWorkbook(HttpRequest<?> request, @PathVariable String id) {
        return download(
                request,
                id,
                () -> WorkbookDownload.of(
                        books.database(),
                        "reconciliation.xlsx",
                        (sql, cursor, workbook) -> ResultWorkbook.page(sql, id, cursor, workbook)));
    }

    private CompletableFuture<HttpResponse<?>> download(
            HttpRequest<?> request, String id, Supplier<HttpResponse<?>> file) {
        return pages.download(request, readers, context -> {
            if (!books.snapshot(sql -> RunResults.exist(sql, Query.text("id", id)))) {
                throw new Problem(404, "No such finished reconciliation, or its results have expired");
            }
            return file;
        });
    }

    private HttpResponse<byte[]> form(PageContext context, Form form, Notice notice) {
        Forms page = new Forms(
                JobForm.read(books, sources, Reconciler.KIND, context, form, notice),
                sources.all().stream()
                        .filter(Fetch::isOfferedBy)
                        .map(Source::name)
                        .toList());
        return HtmlResponses.page("reconciliation", context, page).status(notice.status());
    }
}
