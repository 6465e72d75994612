package dev.semel.core;

import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * What the journal holds for one payment, net of what was undone.
 *
 * @param currency null only while no amount is known
 */
public record Totals(
        @Nullable String subAccount, @Nullable Currency currency, long captured, long refunded, long chargedBack) {
    public static final Totals NONE = new Totals(null, null, 0, 0, 0);

    public long of(Movement movement) {
        return switch (movement) {
            case CAPTURE -> captured;
            case REFUND -> refunded;
            case CHARGEBACK -> chargedBack;
        };
    }
}
