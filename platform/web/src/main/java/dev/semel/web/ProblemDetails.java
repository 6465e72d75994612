package dev.semel.web;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error, as RFC 9457 lays it out. Only the first four fields are always present.
 *
 * @param code what a client can act on
 * @param field the field or parameter that is wrong
 * @param fields what differs from the first request with this idempotency key
 * @param cancelPath where to POST to cancel the payment that holds the order, if it can be cancelled
 * @param available the amount that is left
 * @param approvalId the request that now waits for a second person
 * @param providerCode the provider's code for its rejection
 */
@Schema(name = "Problem")
public record ProblemDetails(
        String type,
        String title,
        int status,
        String detail,

        @Schema(
                type = "string",
                allowableValues = {
                    "key_in_use",
                    "key_reused",
                    "order_has_payment",
                    "operation_unresolved",
                    "wrong_state",
                    "amount_too_large",
                    "provider_rejected",
                    "provider_refused_key",
                    "provider_unavailable",
                    "try_again",
                    "cursor_expired",
                    "scope_missing",
                    "approval_required"
                })
        @Nullable
        String code,

        @Nullable String field,
        @Nullable List<String> fields,
        @Nullable String paymentId,
        @Nullable String cancelPath,
        @Nullable String refundId,
        @Nullable Long available,
        @Nullable String providerCode,
        @Nullable String approvalId) {}
