package dev.semel.api.http;

import dev.semel.core.PaymentState;
import dev.semel.ledger.query.PaymentQueries.Filter;
import io.micronaut.http.annotation.QueryValue;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which payments to list.
 *
 * @param anyId any of the other identifiers, or the ID of a payment, charge or event
 * @param cursor the {@code next_cursor} of an earlier answer
 */
public record PaymentFilter(
        @QueryValue @Nullable String providerId,
        @QueryValue @Nullable String orderId,
        @QueryValue @Nullable String idempotencyKey,
        @QueryValue @Nullable String invoiceId,
        @QueryValue @Nullable String customerId,
        @QueryValue @Nullable String subscriptionId,
        @QueryValue @Nullable String anyId,
        @QueryValue @Nullable PaymentState state,
        @QueryValue @Nullable String cursor,

        @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
        int limit) {
    Map<Filter, String> identifiers() {
        Map<Filter, String> given = new EnumMap<>(Filter.class);
        for (Filter filter : Filter.values()) {
            given.compute(filter, (key, absent) -> switch (filter) {
                case PROVIDER_ID -> providerId;
                case ORDER_ID -> orderId;
                case IDEMPOTENCY_KEY -> idempotencyKey;
                case INVOICE_ID -> invoiceId;
                case CUSTOMER_ID -> customerId;
                case SUBSCRIPTION_ID -> subscriptionId;
                case ANY_ID -> anyId;
            });
        }
        return given;
    }
}
