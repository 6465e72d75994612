package dev.semel.ledger.query;

import dev.semel.core.Fact;
import dev.semel.core.Payment;
import dev.semel.database.Row;
import dev.semel.database.Sql;
import dev.semel.ledger.events.FactCodec;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that the ledger holds on one payment, as of one moment. */
public record PaymentSnapshot(
        String id, @Nullable String providerId, List<String> aliases, Payment payment, List<Fact> facts) {
    /** Leaves out a payment that was merged into another, and facts that wait for a link. */
    public static List<PaymentSnapshot> of(Sql sql, Collection<String> paymentIds) {
        return sql.list("SELECT " + PaymentRow.FIELDS + """
                , (SELECT coalesce(string_agg(facts, chr(10)), '') FROM events e WHERE e.payment_id = p.id) AS facts
                FROM payments p WHERE id = ANY(?) AND merged_into IS NULL AND link <> 'MENTIONED'
                """, PaymentSnapshot::read, paymentIds);
    }

    private static PaymentSnapshot read(Row row) {
        PaymentRow payment = PaymentRow.read(row);
        return new PaymentSnapshot(
                payment.id(),
                payment.providerId(),
                payment.aliases(),
                payment.payment(),
                row.text("facts")
                        .lines()
                        .flatMap(event -> FactCodec.decode(event).stream())
                        .toList());
    }
}
