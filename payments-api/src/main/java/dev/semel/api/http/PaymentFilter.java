package dev.semel.api.http;

import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.core.PaymentState;
import dev.semel.ledger.query.PaymentQueries.Filter;
import dev.semel.ledger.query.PaymentRange;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.http.annotation.QueryValue;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which payments to list.
 *
 * @param anyId any of the other identifiers, or the ID of a payment, charge or event
 * @param since a date in UTC, a time, or a span before now
 * @param until like since. A date runs through its end
 * @param minAmount in minor units. It needs a currency, as does max_amount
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
        @QueryValue @Nullable String source,
        @QueryValue @Nullable String since,
        @QueryValue @Nullable String until,
        @QueryValue @Nullable String currency,
        @QueryValue @Nullable Long minAmount,
        @QueryValue @Nullable Long maxAmount,
        @QueryValue @Nullable String cursor,

        @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
        int limit) {
    PaymentRange range(Instant now) {
        if (currency == null && (minAmount != null || maxAmount != null)) {
            throw Problem.badField("currency", "is needed with an amount");
        }
        return new PaymentRange(
                Query.parse("since", since, text -> Times.parse(text, ZoneOffset.UTC, now))
                        .orElse(null),
                Query.parse(
                                "until",
                                until,
                                text -> Times.through(text, ZoneOffset.UTC, now).plusMillis(1))
                        .orElse(null),
                Query.parse("currency", currency, Values::currency)
                        .map(Currency::getCurrencyCode)
                        .orElse(null),
                minAmount,
                maxAmount);
    }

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
