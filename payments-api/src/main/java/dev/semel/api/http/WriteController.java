package dev.semel.api.http;

import static dev.semel.web.Authenticator.CALLER;

import dev.semel.core.OperationKind;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.Status;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.util.concurrent.CompletableFuture;

/** The write routes. They pass bytes on in both directions: a body is parsed only once its idempotency key has been
 * looked up, and a stored answer is sent again byte for byte. */
@MerchantApi
@Controller(value = "/v1/payments", produces = MediaType.ALL, consumes = MediaType.ALL)
record WriteController(PaymentService payments) {
    /** Charge or authorise a stored payment method, or begin a checkout that the shopper's browser finishes. */
    @Post
    @Status(HttpStatus.CREATED)
    @IdempotentWrite
    @RequestBody(required = true, content = @Content(schema = @Schema(implementation = NewPayment.class)))
    CompletableFuture<HttpResponse<byte[]>> createPayment(
            HttpRequest<?> request, @RequestAttribute(CALLER) String merchant) {
        return payments.pay(request, merchant);
    }

    /** Hand the result of a shopper's redirect or challenge to the provider, and learn the outcome. */
    @Post("/{id}/details")
    @Status(HttpStatus.CREATED)
    @IdempotentWrite
    @RequestBody(required = false, content = @Content(schema = @Schema(implementation = StepDetails.class)))
    CompletableFuture<HttpResponse<byte[]>> submitDetails(
            HttpRequest<?> request, @RequestAttribute(CALLER) String merchant, String id) {
        return payments.details(request, merchant, id);
    }

    /** Capture an authorised payment. */
    @Post("/{id}/capture")
    @Status(HttpStatus.CREATED)
    @IdempotentWrite
    @RequestBody(required = false, content = @Content(schema = @Schema(implementation = OptionalAmount.class)))
    CompletableFuture<HttpResponse<byte[]>> capturePayment(
            HttpRequest<?> request, @RequestAttribute(CALLER) String merchant, String id) {
        return payments.modify(request, merchant, OperationKind.CAPTURE, id);
    }

    /** Cancel a payment that has captured nothing. An amount, if given, must be the whole amount. */
    @Post("/{id}/cancel")
    @Status(HttpStatus.CREATED)
    @IdempotentWrite
    @RequestBody(required = false, content = @Content(schema = @Schema(implementation = OptionalAmount.class)))
    CompletableFuture<HttpResponse<byte[]>> cancelPayment(
            HttpRequest<?> request, @RequestAttribute(CALLER) String merchant, String id) {
        return payments.modify(request, merchant, OperationKind.CANCEL, id);
    }

    /** Refund captured money. */
    @Post("/{id}/refunds")
    @Status(HttpStatus.CREATED)
    @IdempotentWrite
    @RequestBody(required = false, content = @Content(schema = @Schema(implementation = OptionalAmount.class)))
    CompletableFuture<HttpResponse<byte[]>> refundPayment(
            HttpRequest<?> request, @RequestAttribute(CALLER) String merchant, String id) {
        return payments.modify(request, merchant, OperationKind.REFUND, id);
    }
}
