package dev.semel.ledger.query;

import dev.semel.database.Where;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Narrows a list of payments by when they were made and for how much. {@code before} is exclusive, and null is no limit. */
public record PaymentRange(
        @Nullable Instant since,
        @Nullable Instant before,
        @Nullable String currency,
        @Nullable Long least,
        @Nullable Long most) {
    public static final PaymentRange ALL = new PaymentRange(null, null, null, null, null);

    void addTo(Where where) {
        where.given(since, "created_at >= ?")
                .given(before, "created_at < ?")
                .given(currency, "currency = ?")
                .given(least, "amount >= ?")
                .given(most, "amount <= ?");
    }
}
