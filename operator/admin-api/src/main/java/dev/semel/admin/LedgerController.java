package dev.semel.admin;

import dev.semel.api.http.Reads;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class LedgerController {
    private final Operators operators;
    private final Reads reads;

    LedgerController(Operators operators, Reads reads) {
        this.operators = operators;
        this.reads = reads;
    }

    @Get("/payments")
    CompletableFuture<HttpResponse<byte[]>> payments(HttpRequest<?> request) {
        operators.of(request);
        return reads.payments(request, null);
    }

    @Get("/payments/{id}/history")
    CompletableFuture<HttpResponse<byte[]>> history(HttpRequest<?> request, @PathVariable String id) {
        operators.of(request);
        return reads.history(id, null);
    }

    @Get("/balances")
    CompletableFuture<HttpResponse<byte[]>> balances(HttpRequest<?> request) {
        operators.of(request);
        return reads.balances(request, null);
    }
}
