package dev.semel.console;

import dev.semel.admin.RepairRequests;
import dev.semel.common.BadInputException;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.replay.ReplayRequest;
import dev.semel.topics.Cluster;
import dev.semel.web.Problem;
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
@Requires(beans = Pages.class)
final class ReplayController {
    private final Pages pages;
    private final Books books;
    private final Sources sources;
    private final Cluster cluster;

    ReplayController(Pages pages, Books books, Sources sources, Cluster cluster) {
        this.pages = pages;
        this.books = books;
        this.sources = sources;
        this.cluster = cluster;
    }

    @Get
    CompletableFuture<HttpResponse<byte[]>> form(HttpRequest<?> request) {
        return pages.show(request, visit -> form(visit, visit.query(), Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> preview(HttpRequest<?> request) {
        return pages.change(request, (visit, form) -> {
            try {
                ReplayRequest replay = read(form);
                return Html.redirect(Links.job(books.database()
                        .transaction(sql -> Jobs.submit(sql, ReplayJob.KIND, visit.operator(), replay))));
            } catch (RuntimeException e) {
                return form(visit, form, Notice.of(e));
            }
        });
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(
                request,
                visit -> Html.page(
                        "replayJob", visit, books.database().snapshot(sql -> JobForm.find(sql, ReplayJob.KIND, id))));
    }

    @Post(value = "/{id}/confirm", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> confirm(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(
                request,
                (visit, form) -> Html.redirect(Links.job(books.database().transaction(sql -> {
                    Job<ReplayRequest, ?> preview = JobForm.find(sql, ReplayJob.KIND, id);
                    if (preview.state() != Job.State.DONE || !preview.request().dryRun()) {
                        throw new Problem(409, "Only a finished preview can be confirmed");
                    }
                    ReplayRequest replay = preview.request().confirming(preview.id(), preview.createdAt());
                    return ConsoleQueries.lockConfirmation(sql, preview)
                            .flatMap(earlier -> Jobs.find(sql, earlier))
                            .orElseGet(() -> Jobs.submit(sql, ReplayJob.KIND, visit.operator(), replay));
                }))));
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
                "to_topic");
        return RepairRequests.replay(
                query, cluster.topics(), sources, books.clock().instant());
    }

    private HttpResponse<byte[]> form(Visit visit, Form form, Notice notice) {
        return JobForm.page("replay", ReplayJob.KIND, books, sources, visit, form, notice);
    }
}
