package dev.semel.ledger.booking;

import static java.util.Objects.requireNonNull;

import dev.semel.database.Sql;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.outbox.OutboxMessage;
import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.query.PaymentRow;
import dev.semel.ledger.query.PaymentView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives payments a version above the floor after a restore, so that a change which had an older one can still be published. */
public final class RestoredVersions {
    private RestoredVersions() {}

    public static void raise(Sql sql, Ledger ledger, List<OutboxMessage> heldBack, long versionFloor) {
        if (heldBack.isEmpty()) {
            return;
        }
        Map<String, Cause> causes = new HashMap<>();
        heldBack.forEach(each -> causes.put(each.paymentId(), each.cause()));
        List<PaymentRow> raised =
                PaymentRow.list(sql, """
                UPDATE payments SET version = ? + 1
                WHERE id = ANY(ARRAY(SELECT id FROM payments WHERE id = ANY(?) AND version <= ? ORDER BY id FOR UPDATE))
                RETURNING\s""" + PaymentRow.FIELDS, versionFloor, causes.keySet(), versionFloor);
        InvoiceLinks invoices = new InvoiceLinks(sql);
        invoices.readFor(raised.stream());
        Outbox.add(
                sql,
                raised.stream()
                        .map(row -> PaymentView.of(row, ledger.accounts(), invoices.subscriptionOf(row)))
                        .map(payment -> new PaymentChange(
                                payment, payment, requireNonNull(causes.get(payment.id())), "restore"))
                        .toList(),
                ledger.clock().instant());
    }
}
