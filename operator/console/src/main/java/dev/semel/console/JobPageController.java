package dev.semel.console;

import dev.semel.config.Values;
import dev.semel.console.view.Links;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.Requests;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.concurrent.CompletableFuture;

/** Uploads files for jobs, and cancels jobs. */
@Controller(value = "/console", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
record JobPageController(PageHandler pages, Books books) {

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
