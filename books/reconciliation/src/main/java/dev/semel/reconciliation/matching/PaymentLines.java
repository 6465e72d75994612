package dev.semel.reconciliation.matching;

import static java.util.Objects.requireNonNullElse;

import dev.semel.ledger.query.PaymentSnapshot;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All lines about one payment, and the payment if the ledger has it.
 *
 * @param bookedApart the IDs of the lines whose capture is also a payment of its own in the ledger
 */
public record PaymentLines(@Nullable PaymentSnapshot payment, List<StoredLine> lines, Set<String> bookedApart) {
    public String subAccount() {
        return payment == null
                ? ""
                : requireNonNullElse(payment.payment().totals().subAccount(), "");
    }
}
