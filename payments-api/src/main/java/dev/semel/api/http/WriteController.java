package dev.semel.api.http;

import dev.semel.core.OperationKind;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/v1/payments", produces = MediaType.ALL, consumes = MediaType.ALL)
@Requires(beans = Merchants.class)
final class WriteController {
    private final Merchants merchants;
    private final PaymentService payments;

    WriteController(Merchants merchants, PaymentService payments) {
        this.merchants = merchants;
        this.payments = payments;
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> pay(HttpRequest<?> request) {
        return payments.pay(request, merchants.of(request));
    }

    @Post(value = "/{id}/capture", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> capture(HttpRequest<?> request, @PathVariable String id) {
        return payments.modify(request, merchants.of(request), OperationKind.CAPTURE, id);
    }

    @Post(value = "/{id}/cancel", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> cancel(HttpRequest<?> request, @PathVariable String id) {
        return payments.modify(request, merchants.of(request), OperationKind.CANCEL, id);
    }

    @Post(value = "/{id}/refunds", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> refund(HttpRequest<?> request, @PathVariable String id) {
        return payments.modify(request, merchants.of(request), OperationKind.REFUND, id);
    }
}
