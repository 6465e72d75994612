package dev.semel.admin;

import dev.semel.api.http.Reads;
import dev.semel.config.Values;
import dev.semel.database.Cursor;
import dev.semel.database.audit.Audit;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.Requests;
import dev.semel.web.Responses;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class JobController {
    private final Operators operators;
    private final Reads reads;
    private final Books books;
    private final WorkerPool workers;

    JobController(Operators operators, Reads reads, Books books, WorkerPool workers) {
        this.operators = operators;
        this.reads = reads;
        this.books = books;
        this.workers = workers;
    }

    @Get("/jobs")
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        operators.of(request);
        Query query = new Query(request, "kind", "cursor", "limit");
        Cursor after = query.get("cursor", Cursor::parse).orElse(null);
        int limit = query.limit();
        return reads.answer(sql -> Jobs.list(sql, query.get("kind"), after, limit));
    }

    @Get("/jobs/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        operators.of(request);
        return reads.answer(sql -> found(Jobs.find(sql, Query.text("id", id))));
    }

    @Post(value = "/jobs/{id}/cancel", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> cancel(HttpRequest<?> request, @PathVariable String id) {
        String operator = operators.acting(request);
        return workers.answer(() -> Responses.json(found(
                books.database().transaction(sql -> Jobs.cancel(sql, Query.text("id", id), operator)))));
    }

    @Post(value = "/uploads/{id}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> upload(HttpRequest<?> request, @PathVariable String id) {
        operators.acting(request);
        if (!Upload.isId(id)) {
            throw Problem.badField("id", "must be 32 random hexadecimal digits");
        }
        int piece = new Query(request, "piece")
                .get("piece", Values.integer(0, Upload.MOST_PIECES - 1))
                .orElse(0);
        return Requests.body(request)
                .thenCompose(content -> workers.answer(() -> {
                    books.database().run(sql -> Upload.add(sql, id, piece, content));
                    return Responses.json(new UploadedPiece(content.length));
                }));
    }

    @Get("/audit")
    CompletableFuture<HttpResponse<byte[]>> audit(HttpRequest<?> request) {
        operators.of(request);
        Query query = new Query(request, "cursor", "limit");
        Cursor after = query.get("cursor", Cursor::parse).orElse(null);
        int limit = query.limit();
        return reads.answer(sql -> Audit.list(sql, after, limit));
    }

    private static Job<?, ?> found(Optional<Job<?, ?>> job) {
        return job.orElseThrow(() -> new Problem(404, "No such job"));
    }
}
