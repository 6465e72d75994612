package dev.semel.console;

import static java.util.Objects.requireNonNull;

import dev.semel.admin.approval.Approvals;
import dev.semel.admin.approval.PreviewJob;
import dev.semel.admin.approval.Previews;
import dev.semel.admin.change.LedgerRepairs;
import dev.semel.config.Values;
import dev.semel.console.view.JobForm;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.console.view.PaymentImportView;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.Importer;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.repair.verify.VerifyJob;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.Requests;
import dev.semel.web.access.Permission;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.concurrent.CompletableFuture;

/** Lists, shows, confirms and cancels jobs, and uploads files for them. */
@Controller(value = "/console", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
record JobPageController(PageHandler pages, Books books, Sources sources, Approvals approvals) {
    @Get("/jobs")
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        return pages.show(
                request,
                context -> HtmlResponses.page(
                        "jobs", context, JobForm.read(books, sources, null, context, context.query(), Notice.NONE)));
    }

    @Post(value = "/jobs", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> start(HttpRequest<?> request) {
        return pages.change(
                request,
                (context, form) -> HtmlResponses.redirect(Links.job(
                        switch (form.get("job")) {
                            case "verify" ->
                                books.transaction(sql ->
                                        Jobs.submit(sql, VerifyJob.KIND, context.operator(), new VerifyJob.Request()));
                            case "mend" -> {
                                pages.operators()
                                        .require(context.user(), Permission.REPAIR, null, "mending the journal");
                                yield new Previews(approvals)
                                        .begin(
                                                context.user(),
                                                new LedgerRepairs.MendJournal(
                                                        !form.get("amounts").isEmpty()));
                            }
                            default -> throw Problem.badField("job", "must be verify or mend");
                        })));
    }

    @Get("/jobs/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, context -> {
            Job<?, ?> job = find(context, id);
            String started = job.is(PreviewJob.CONFIRM) && job.result() != null
                    ? requireNonNull(job.as(PreviewJob.CONFIRM).result()).job()
                    : null;
            Job<?, ?> shown = started == null ? job : find(context, started);
            if (!Links.job(shown).equals(request.getPath())) {
                return HtmlResponses.redirect(Links.job(shown));
            }
            return shown.is(Importer.KIND)
                    ? HtmlResponses.page(
                            "paymentImportJob",
                            context,
                            books.snapshot(sql -> PaymentImportView.read(sql, shown.as(Importer.KIND))))
                    : HtmlResponses.page("jobDetail", context, shown);
        });
    }

    @Post(value = "/jobs/{id}/confirm", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> confirm(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(
                request,
                (context, form) -> HtmlResponses.redirect(Links.job(new Previews(approvals)
                        .confirm(context.user(), books.snapshot(sql -> JobForm.find(sql, PreviewJob.PREVIEW, id))))));
    }

    private Job<?, ?> find(PageContext context, String id) {
        return books.snapshot(sql -> Jobs.find(sql, Query.text("id", id)))
                .filter(job -> context.user().maySee(job))
                .orElseThrow(() -> new Problem(404, "No such job"));
    }

    @Post(value = "/jobs/{id}/cancel", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> cancel(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(
                request,
                (context, form) -> books.transaction(sql -> Jobs.cancel(sql, Query.text("id", id), context.operator()))
                        .map(job -> HtmlResponses.redirect(Links.job(job)))
                        .orElseThrow(() -> new Problem(404, "No such job")));
    }

    @Post(value = "/uploads/{id:[0-9a-f]+}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> upload(HttpRequest<?> request, @PathVariable String id) {
        return Requests.body(request)
                .thenCompose(content -> pages.show(request, context -> {
                    String token = request.getHeaders()
                            .findFirst(PageHandler.FORM_TOKEN)
                            .orElse("");
                    Sessions.requireOwnPage(request, token);
                    if (!Upload.isId(id)) {
                        throw Problem.badField("id", "must be 32 random hexadecimal digits");
                    }
                    int piece = context.query()
                            .get("piece", Values.integer(0, Upload.MOST_PIECES - 1))
                            .orElse(0);
                    books.run(sql -> Upload.add(sql, id, piece, content));
                    return HtmlResponses.answer(HttpStatus.NO_CONTENT);
                }));
    }
}
