package dev.semel.reconciliation.payouts;

import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table {@code payouts}. Text that it lacks is empty.
 *
 * @param key unique across accounts, and the same however the payout is learnt of
 * @param id the provider's ID or, where it gives none, the key
 * @param batch what its lines name it by
 * @param amount negative if the provider takes money from the bank
 * @param reference the text that the provider sends to the bank
 */
public record StoredPayout(
        String key,
        String account,
        String id,
        String batch,
        String subAccount,
        long amount,
        Currency currency,
        Basis basis,
        String reference,
        Instant sentAt,
        @Nullable Instant expectedAt,
        @Nullable Instant failedAt,
        @Nullable Instant arrivedAt,
        PayoutState state) {
    public static final String FIELDS =
            "key, account, id, batch, sub_account, amount, currency, basis, reference, sent_at, expected_at, failed_at, arrived_at, state";

    /** How its amount is known. The names are stored. */
    public enum Basis {
        /** A report's row states it. */
        ROW,
        /** It is the sum of the lines that name it, so it can change with the next report. */
        LINES,
        /** Only its failure has been reported. */
        RETURN
    }
}
