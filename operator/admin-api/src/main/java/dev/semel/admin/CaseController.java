package dev.semel.admin;

import dev.semel.api.http.Reads;
import dev.semel.config.Values;
import dev.semel.database.Cursor;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin/cases", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class CaseController {
    private final Operators operators;
    private final Reads reads;
    private final Books books;

    CaseController(Operators operators, Reads reads, Books books) {
        this.operators = operators;
        this.reads = reads;
        this.books = books;
    }

    @Get
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        operators.of(request);
        Query query = new Query(request, "state", "kind", "cursor", "limit");
        CaseState state = query.get("state", Values.oneOf(CaseState.class)).orElse(null);
        CaseKind kind = query.get("kind", Values.oneOf(CaseKind.class)).orElse(null);
        Cursor after = query.get("cursor", Cursor::parse).orElse(null);
        int limit = query.limit();
        return reads.answer(sql -> books.cases().list(sql, state, kind, null, after, limit));
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        operators.of(request);
        return reads.answer(sql -> {
            Cases.Case found =
                    books.cases().find(sql, Query.text("id", id)).orElseThrow(() -> new Problem(404, "No such case"));
            return CaseDetail.of(sql, found);
        });
    }
}
