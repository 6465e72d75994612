package dev.semel.console.view;

import dev.semel.core.Movement;
import dev.semel.core.RefundState;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What was taken from the customer and what went back, in the words in which support would say it. */
public final class PaymentStory {
    private record Moment(Instant at, Movement movement) {}

    private PaymentStory() {}

    public static List<String> of(PaymentView payment, List<PaymentHistory.Entry> journal) {
        String currency = payment.currency();
        // A correction and the entry that it corrects share a date, and the customer saw neither.
        Map<Moment, Long> moved = new TreeMap<>(Comparator.comparing(Moment::at).thenComparing(Moment::movement));
        journal.forEach(entry -> moved.merge(
                new Moment(entry.occurredAt(), entry.movement()),
                entry.reversal() ? -entry.amount() : entry.amount(),
                Long::sum));
        moved.values().removeIf(amount -> amount == 0);
        List<String> sentences = new ArrayList<>();
        moved.forEach((moment, amount) -> sentences.add(wording(moment.movement(), amount > 0)
                .formatted(DisplayFormat.money(Math.abs(amount), currency), DisplayFormat.time(moment.at()))));
        if (moved.isEmpty()) {
            sentences.add(
                    switch (payment.state()) {
                        case AUTHORIZED ->
                            DisplayFormat.money(payment.amount(), currency)
                                    + " is reserved at the customer's bank, and has not been taken.";
                        case FAILED -> "The payment failed, and nothing was taken.";
                        case CANCELED -> "The payment was cancelled, and nothing was taken.";
                        default -> "It is not known yet whether money was taken.";
                    });
        }
        payment.refunds().stream()
                .filter(refund -> refund.state() == RefundState.PENDING)
                .forEach(refund -> sentences.add("A refund of %s was asked for, and is not confirmed yet."
                        .formatted(DisplayFormat.money(refund.amount(), currency))));
        if (moved.size() > 1) {
            long net = payment.captured() - payment.refunded() - payment.chargedBack();
            sentences.add(
                    net == 0
                            ? "In all, the customer has everything back."
                            : (net > 0
                                            ? "In all, the customer has paid %s."
                                            : "In all, %s more went back than the books show as taken.")
                                    .formatted(DisplayFormat.money(Math.abs(net), currency)));
        }
        return sentences;
    }

    private static String wording(Movement movement, boolean isForward) {
        return switch (movement) {
            case CAPTURE -> isForward ? "%s was taken on %s." : "%s that had been taken was reversed on %s.";
            case REFUND ->
                isForward
                        ? "%s was refunded on %s."
                        : "A refund of %s failed or was reversed on %s, so the customer does not have it.";
            case CHARGEBACK ->
                isForward
                        ? "%s went back through the customer's bank, in a dispute, on %s."
                        : "%s of a dispute came back to the merchant on %s.";
        };
    }
}
