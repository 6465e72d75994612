package dev.semel.admin;

import dev.semel.api.http.Reads;
import dev.semel.common.Json;
import dev.semel.config.Values;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.store.ResultSheet;
import dev.semel.reconciliation.store.RunResults;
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
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin/reconciliations", produces = MediaType.ALL)
@Requires(beans = Reconciler.class)
final class ReconciliationController {
    private final Operators operators;
    private final Reconciler reconciler;
    private final Reads reads;
    private final Books books;
    private final WorkerPool workers;

    ReconciliationController(Operators operators, Reconciler reconciler, Reads reads, Books books, WorkerPool workers) {
        this.operators = operators;
        this.reconciler = reconciler;
        this.reads = reads;
        this.books = books;
        this.workers = workers;
    }

    /** Answers with the job, whose ID is the run's. */
    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> submit(HttpRequest<?> request) {
        String operator = operators.acting(request);
        return Requests.body(request)
                .thenCompose(body -> workers.answer(
                        () -> Responses.json(202, Json.bytes(reconciler.submit(parse(body), operator)))));
    }

    @Get("/{id}/discrepancies")
    CompletableFuture<HttpResponse<byte[]>> discrepancies(HttpRequest<?> request, @PathVariable String id) {
        operators.of(request);
        Query query = new Query(request, "cursor", "limit");
        int after = query.get("cursor", Values.integer(0, 999_999_999)).orElse(0);
        int limit = query.limit();
        return reads.answer(sql -> RunResults.discrepancies(sql, finished(sql, id), after, limit));
    }

    @Get("/{id}/sheet")
    CompletableFuture<HttpResponse<byte[]>> page(HttpRequest<?> request, @PathVariable String id) {
        operators.of(request);
        String cursor = new Query(request, "cursor").get("cursor");
        return reads.answer(sql -> ResultSheet.page(sql, finished(sql, id), cursor));
    }

    @Get("/{id}/sheet.csv")
    CompletableFuture<HttpResponse<?>> download(HttpRequest<?> request, @PathVariable String id) {
        operators.of(request);
        return CsvResponses.download(
                reads, books, "reconciliation.csv", (sql, cursor) -> ResultSheet.page(sql, finished(sql, id), cursor));
    }

    private static String finished(Sql sql, String id) {
        if (!RunResults.exist(sql, Query.text("id", id))) {
            throw new Problem(
                    404, "No such finished reconciliation. Results are kept for 35 days; reconcile the files again");
        }
        return id;
    }

    private static Reconciler.Request parse(byte[] body) {
        String expected = "The body must be JSON with source and files";
        try {
            return Optional.ofNullable(Json.read(body, Reconciler.Request.class))
                    .orElseThrow(() -> new Problem(400, expected));
        } catch (UncheckedIOException e) {
            throw new Problem(400, expected + Json.placeOf(e));
        }
    }
}
