package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.amount;
import static dev.semel.cli.output.CellFormat.text;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.semel.api.http.FullHistory;
import dev.semel.api.operation.OperationHistory;
import dev.semel.cli.output.CellFormat;
import dev.semel.cli.output.Table;
import dev.semel.forwarder.DeliveryAttempt;
import dev.semel.forwarder.Forwarding;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentView;
import dev.semel.reconciliation.Settlements;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a payment and its history. */
final class PaymentPrinter {
    private PaymentPrinter() {}

    static void payment(PaymentView payment) {
        String currency = payment.currency();
        Table fields = Table.ofFields()
                .field("Payment", payment.id())
                .field("State", payment.state())
                .field("Source", payment.source())
                .field("Sub-account", payment.subAccount())
                .field("Provider ID", payment.providerId())
                .field("Order", payment.orderId())
                .field("Idempotency key", payment.idempotencyKey())
                .field("Invoice", payment.invoiceId())
                .field("Subscription", payment.subscriptionId())
                .field("Customer", payment.customerId())
                .field("Currency", currency)
                .field("Amount", amount(payment.amount(), currency))
                .field("Captured", amount(payment.captured(), currency))
                .field("Refunded", amount(payment.refunded(), currency))
                .field("Charged back", amount(payment.chargedBack(), currency));
        if (payment.incompleteHistory()) {
            fields.row(
                    "History",
                    payment.imported()
                            ? "incomplete: it begins with imported totals"
                            : "incomplete: its beginning was not received, so its totals may be too low");
        }
        for (PaymentView.Refund refund : payment.refunds()) {
            fields.row("Refund", spaced(amount(refund.amount(), currency), refund.state(), refund.providerId()));
        }
        for (PaymentView.Dispute dispute : payment.disputes()) {
            fields.row("Dispute", spaced(amount(dispute.amount(), currency), dispute.state(), dispute.providerId()));
        }
        fields.print();
    }

    static void history(FullHistory history) {
        payment(history.payment());
        events(history.events());
        operations(history.operations());
        deliveries(history.deliveries());
        settlements(history.settlements());
        Table transitions = new Table("AT", "FROM", "TO", "CAUSE", "EVENT");
        for (PaymentHistory.Transition step : history.transitions()) {
            transitions.row(step.at(), step.from(), step.to(), step.cause(), step.eventId());
        }
        transitions.printSpaced();
        Table journal = new Table("BOOKED", "OCCURRED", "DEBIT", "CREDIT", ">AMOUNT", "", "EVENT");
        for (PaymentHistory.Entry row : history.journal()) {
            String amount = amount(row.amount(), row.currency());
            journal.row(
                    row.bookedAt(), row.occurredAt(), row.debit(), row.credit(), amount, row.currency(), row.eventId());
        }
        journal.printIfAny();
    }

    static void events(List<PaymentHistory.Event> events) {
        Table table = new Table("RECEIVED", "EVENT", "TYPE", ">DUPLICATES", "FACTS");
        events.forEach(row -> table.row(row.receivedAt(), row.id(), row.type(), row.duplicates(), row.facts()));
        table.printSpaced();
    }

    private static void operations(List<OperationHistory.Entry> calls) {
        Table table = new Table("AT", "API CALL", "KEY", ">AMOUNT", "");
        for (OperationHistory.Entry call : calls) {
            String amount = amount(call.amount(), call.currency());
            table.row(call.createdAt(), call.kind(), call.idempotencyKey(), amount, spaced(call.state(), call.id()));
            call.attempts().forEach(row -> table.row(row.at(), "  " + row.action(), "", "", row.outcome()));
        }
        table.printIfAny();
    }

    private static void deliveries(List<Forwarding.Sent> deliveries) {
        Table table = new Table("FORWARDED", "EVENT", "HANDLER OF", ">ATTEMPT", "RESULT");
        for (Forwarding.Sent sent : deliveries) {
            long number = sent.attempts() - sent.latest().size();
            for (DeliveryAttempt attempt : sent.latest()) {
                String result = requireNonNullElse(attempt.error(), "delivered");
                table.row(attempt.at(), sent.eventId(), sent.source(), ++number, result);
            }
            if (!sent.state().equals("delivered")) {
                String next = sent.nextAttemptAt() == null ? "" : ", due " + text(sent.nextAttemptAt());
                table.row("-", sent.eventId(), sent.source(), "-", sent.state() + next);
            }
        }
        table.printIfAny();
    }

    private static void settlements(List<Settlements.Settlement> lines) {
        Table table =
                new Table("REPORTED", "MOVEMENT", "STATUS", ">AMOUNT", "", ">FEE", ">NET", "", "PAYOUT", "LINE", "");
        lines.forEach(line -> table.row(
                line.occurredAt(),
                line.movement(),
                line.status(),
                amount(line.amount(), line.currency()),
                line.currency(),
                amount(line.fee(), line.settledCurrency()),
                amount(line.net(), line.settledCurrency()),
                line.settledCurrency(),
                line.payout(),
                line.file() + ":" + line.line(),
                line.acceptedBy() == null ? "" : "accepted by " + line.acceptedBy() + ": " + line.reason()));
        table.printIfAny();
    }

    private static String spaced(@Nullable Object... values) {
        return Stream.of(values).map(CellFormat::text).collect(joining(" "));
    }
}
