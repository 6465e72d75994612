package dev.semel.providers.stripe;

import dev.semel.core.Reading;
import dev.semel.providers.support.Fields;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stripe shows a platform's transfer as a payment on the seller's account, and the transfer's reversal as a refund. To
 * the platform they are a share of a sale that it has booked already. To the seller they are the only sale there is.
 */
final class StripeConnect {
    private StripeConnect() {}

    /**
     * Present if the object is the seller's side of a transfer, seen by the platform.
     *
     * @param connectedAccount the account that owns the object, which Stripe names only to a platform
     */
    static Optional<Reading> transferToSeller(Fields object, @Nullable String connectedAccount) {
        return connectedAccount != null && (object.has("source_transfer") || object.has("source_transfer_reversal"))
                ? Optional.of(new Reading.Ignored(
                        "a transfer to a connected account, or its reversal; the platform's own charge is the sale"))
                : Optional.empty();
    }
}
