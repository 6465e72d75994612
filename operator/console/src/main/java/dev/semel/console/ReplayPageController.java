package dev.semel.console;

import dev.semel.admin.ReplayQuery;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.LedgerRepairs;
import dev.semel.common.BadInputException;
import dev.semel.console.view.Form;
import dev.semel.console.view.JobForm;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.replay.ReplayRequest;
import dev.semel.topics.Cluster;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A replay here always begins as a preview. Confirming it runs the same range, once. */
@Controller(value = "/console/replay", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
record ReplayPageController(PageHandler pages, Books books, Sources sources, Cluster cluster, Approvals approvals) {

    @Get
    CompletableFuture<HttpResponse<byte[]>> form(HttpRequest<?> request) {
        return pages.show(request, context -> form(context, context.query(), Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> preview(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                ReplayRequest replay = read(form);
                return HtmlResponses.redirect(Links.job(
                        books.transaction(sql -> Jobs.submit(sql, ReplayJob.KIND, context.operator(), replay))));
            } catch (RuntimeException e) {
                return form(context, form, Notice.of(e));
            }
        });
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(
                request,
                context -> HtmlResponses.page(
                        "replayJob", context, books.snapshot(sql -> JobForm.find(sql, ReplayJob.KIND, id))));
    }

    @Post(value = "/{id}/confirm", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> confirm(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            Job<ReplayRequest, ?> preview = books.snapshot(sql -> JobForm.find(sql, ReplayJob.KIND, id));
            ReplayRequest previewed = ReplayJob.previewedBy(preview);
            if (previewed.changesLedger()) {
                approvals.holdOnce(context.user(), new LedgerRepairs.Replay(previewed), preview.id());
            }
            Job<?, ?> replay = books.transaction(sql -> ReplayJob.confirm(sql, preview, context.operator()));
            return HtmlResponses.redirect(Links.job(replay));
        });
    }

    private ReplayRequest read(Form form) {
        String destination = form.get("to");
        if (destination.equals("topic") == form.get("to_topic").isEmpty()) {
            throw new BadInputException(
                    "To replay to another topic, choose that destination and name the topic. Otherwise leave its name empty");
        }
        Query query = form.query(
                Map.of("dry_run", "true", "to_handler", Boolean.toString(destination.equals("handler"))),
                "from",
                "since",
                "until",
                "zone",
                "source",
                "type",
                "payment",
                "to_topic",
                "again");
        return query.as(ReplayQuery.class).request(cluster.topics(), sources, books.now());
    }

    private HttpResponse<byte[]> form(PageContext context, Form form, Notice notice) {
        JobForm page = JobForm.read(books, sources, ReplayJob.KIND, context, form, notice);
        return HtmlResponses.page("replay", context, page).status(notice.status());
    }
}
