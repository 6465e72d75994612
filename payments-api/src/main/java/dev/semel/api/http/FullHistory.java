package dev.semel.api.http;

import dev.semel.api.operation.OperationHistory;
import dev.semel.database.Sql;
import dev.semel.forwarder.Forwarding;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentView;
import dev.semel.reconciliation.Settlements;
import java.util.List;

/**
 * A payment with all that led to it.
 *
 * @param events webhooks, replies, look-ups and decisions, with their facts
 * @param deliveries attempts at the merchant's own handler
 * @param operations API calls with their attempts
 * @param settlements lines of settlement reports
 */
public record FullHistory(
        PaymentView payment,
        List<PaymentHistory.Event> events,
        List<PaymentHistory.Transition> transitions,
        List<PaymentHistory.Entry> journal,
        List<Forwarding.Sent> deliveries,
        List<OperationHistory.Entry> operations,
        List<Settlements.Settlement> settlements) {
    public static FullHistory of(Sql sql, Books books, PaymentView payment) {
        PaymentHistory booked = PaymentHistory.of(sql, payment);
        return new FullHistory(
                payment,
                booked.events(),
                booked.transitions(),
                booked.journal(),
                Forwarding.history(sql, payment),
                OperationHistory.of(sql, payment),
                Settlements.of(sql, books, payment));
    }
}
