package dev.semel.console;

import dev.semel.config.Values;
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

/** What the pages of every kind of job share: sending a file to one, and stopping one. */
@Controller(value = "/console", produces = MediaType.ALL)
@Requires(beans = Pages.class)
final class JobsController {
    private final Pages pages;
    private final Books books;

    JobsController(Pages pages, Books books) {
        this.pages = pages;
        this.books = books;
    }

    @Post(value = "/jobs/{id}/cancel", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> cancel(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(
                request,
                (visit, form) -> Html.redirect(Links.job(books.database()
                        .transaction(sql -> Jobs.cancel(sql, Query.text("id", id), visit.operator()))
                        .orElseThrow(() -> new Problem(404, "No such job")))));
    }

    @Post(value = "/uploads/{id:[0-9a-f]+}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> upload(HttpRequest<?> request, @PathVariable String id) {
        return Requests.body(request)
                .thenCompose(content -> pages.show(request, visit -> {
                    pages.requireChangeAllowed(
                            request,
                            visit,
                            request.getHeaders().findFirst(Pages.FORM_TOKEN).orElse(""));
                    if (id.length() != 32) {
                        throw Problem.badField("id", "must be 32 random hexadecimal digits");
                    }
                    int piece = visit.query()
                            .get("piece", Values.integer(0, Upload.MOST_PIECES - 1))
                            .orElse(0);
                    books.database().run(sql -> Upload.add(sql, id, piece, content));
                    return Html.answer(HttpStatus.NO_CONTENT);
                }));
    }
}
