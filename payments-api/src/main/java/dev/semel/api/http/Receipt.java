package dev.semel.api.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.common.RawJson;
import dev.semel.core.operation.OperationState;
import dev.semel.ledger.query.PaymentView;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a write: the payment, and the operation that the write began.
 *
 * @param nextAction what the shopper's browser needs: a checkout's client_secret or session, or the provider's own description of a step
 */
public record Receipt(
        @JsonUnwrapped PaymentView payment,
        OperationView operation,
        @Schema(implementation = Object.class) @Nullable RawJson nextAction) {
    /**
     * One write to a payment.
     *
     * @param id also the idempotency key and the reference at the provider
     * @param failureCode the provider's, where it gave one
     */
    public record OperationView(
            String id,

            @Schema(
                    type = "string",
                    allowableValues = {"payment", "authorization", "capture", "cancel", "refund", "details"})
            String kind,

            @Schema(
                    implementation = String.class,
                    type = "string",
                    allowableValues = {"PROCESSING", "UNKNOWN", "SUCCEEDED", "FAILED"})
            OperationState state,

            long amount,
            @Nullable String refundId,
            @Nullable String failureCode) {}
}
