package dev.semel.api.operation;

import dev.semel.database.Sql;
import dev.semel.ledger.booking.PaymentListener;
import java.util.List;

/** Marks an operation for the resolver when its payment has new evidence, which may be what it is waiting for. */
public final class OperationWaker implements PaymentListener {
    @Override
    public void changed(Sql sql, List<String> paymentIds) {
        sql.update(
                "UPDATE operations SET woken = true WHERE payment_id = ANY(?) AND (unresolved OR provisional) AND NOT woken",
                paymentIds);
    }

    @Override
    public void merged(Sql sql, List<String> from, List<String> into) {
        sql.update("""
                UPDATE operations SET payment_id = merge.survivor FROM unnest(?, ?) AS merge (merged, survivor)
                WHERE payment_id = merge.merged AND payment_id = ANY(?)
                """, from, into, from);
    }
}
