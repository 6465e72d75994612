package dev.semel.api.http;

import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/v1", produces = MediaType.ALL)
@Requires(beans = Merchants.class)
final class ReadController {
    private final Merchants merchants;
    private final Reads reads;

    ReadController(Merchants merchants, Reads reads) {
        this.merchants = merchants;
        this.reads = reads;
    }

    @Get("/payments")
    CompletableFuture<HttpResponse<byte[]>> payments(HttpRequest<?> request) {
        return reads.payments(request, merchants.of(request));
    }

    @Get("/payments/{id}")
    CompletableFuture<HttpResponse<byte[]>> payment(HttpRequest<?> request, @PathVariable String id) {
        return reads.payment(id, merchants.of(request));
    }

    @Get("/payments/{id}/history")
    CompletableFuture<HttpResponse<byte[]>> history(HttpRequest<?> request, @PathVariable String id) {
        return reads.history(id, merchants.of(request));
    }

    @Get("/balances")
    CompletableFuture<HttpResponse<byte[]>> balances(HttpRequest<?> request) {
        return reads.balances(request, merchants.of(request));
    }
}
