package dev.semel.providers.paddle;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.CaveatKind;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A transaction is a payment, and its adjustments are its refunds and disputes. */
final class PaddleEvent {
    // A dispute's steps. A warning and its reversal count as before the chargeback that the warning became.
    private static final int WARNING = 0;
    private static final int CHARGEBACK = 1;

    private enum Status {
        PENDING_APPROVAL,
        APPROVED,
        REJECTED,
        REVERSED
    }

    private PaddleEvent() {}

    static List<Reading> read(Fields event, String orderKey, Instant receivedAt) {
        String type = event.id("event_type");
        Instant at = event.time("occurred_at").orElse(receivedAt);
        if (type.startsWith("transaction.")) {
            return transaction(type, event.at("data"), orderKey, at);
        }
        return type.startsWith("adjustment.") ? adjustment(event.at("data"), at) : Statement.ignoredType();
    }

    private static List<Reading> transaction(String type, Fields data, String orderKey, Instant at) {
        Statement statement = new Statement(data.id("id"), at);
        Money total = data.at("details").at("totals").money("grand_total", data.currency("currency_code"));
        if (total.minorUnits() == 0) {
            return Statement.ignored("a transaction with nothing to pay, as for a trial");
        }
        statement.requested(total);
        switch (data.text("status")) {
            // A failed attempt leaves the status as it was.
            case "draft", "ready", "billed" ->
                statement.reached(type.equals("transaction.payment_failed") ? Stage.FAILED : Stage.CREATED);
            case "past_due" -> statement.reached(Stage.FAILED);
            case "paid", "completed" -> statement.captured(total, capturedAt(data));
            case "canceled" -> statement.reached(Stage.CANCELED);
            default -> throw data.unknown("status");
        }
        statement.reference(ReferenceKind.ORDER, data.at("custom_data").text(orderKey));
        statement.reference(ReferenceKind.INVOICE, data.text("invoice_id"));
        statement.reference(ReferenceKind.SUBSCRIPTION, data.text("subscription_id"));
        statement.reference(ReferenceKind.CUSTOMER, data.text("customer_id"));
        return statement.readings();
    }

    /** A transaction is reported again whenever it is edited, so the event's own time can be much later. */
    private static Optional<Instant> capturedAt(Fields transaction) {
        return transaction.list("payments").stream()
                .flatMap(attempt -> attempt.time("captured_at").stream())
                .max(Comparator.naturalOrder());
    }

    private static List<Reading> adjustment(Fields data, Instant at) {
        String action = data.text("action");
        if (action.equals("credit") || action.equals("credit_reverse")) {
            return Statement.ignored("a credit changes what is owed, and returns no money");
        }
        String transaction = data.id("transaction_id");
        Statement statement = new Statement(transaction, at);
        Money amount = data.at("totals").money("total", data.currency("currency_code"));
        Status status = Stream.of(Status.values())
                .filter(known -> known.name().equalsIgnoreCase(data.text("status")))
                .findFirst()
                .orElseThrow(() -> data.unknown("status"));
        Optional<Instant> createdAt = data.time("created_at");
        switch (action) {
            case "refund" -> statement.refund(data.id("id"), amount, outcomeOf(status), createdAt);
            case "chargeback" -> withdrawal(statement, transaction, amount, status, CHARGEBACK, createdAt);
            // On a warning Paddle pays the buyer back, to prevent the chargeback.
            case "chargeback_warning" -> withdrawal(statement, transaction, amount, status, WARNING, createdAt);
            case "chargeback_reverse", "chargeback_warning_reverse" -> {
                if (status != Status.APPROVED) {
                    return Statement.ignored("a reversal that is not approved");
                }
                int step = action.equals("chargeback_reverse") ? CHARGEBACK : WARNING;
                // Under the payment's ID, so that a partial reversal still finds the payment's only dispute.
                statement.add(new Fact.Dispute(
                        transaction,
                        amount,
                        stateAfterReversal(step),
                        Funds.RETURNED,
                        step,
                        true,
                        createdAt.orElse(at)));
            }
            default -> throw data.unknown("action");
        }
        return statement.readings();
    }

    private static Outcome outcomeOf(Status status) {
        return switch (status) {
            case PENDING_APPROVAL -> Outcome.PENDING;
            case APPROVED -> Outcome.SUCCEEDED;
            case REJECTED -> Outcome.REJECTED;
            case REVERSED -> Outcome.UNDONE;
        };
    }

    private static void withdrawal(
            Statement statement,
            String transaction,
            Money amount,
            Status status,
            int step,
            Optional<Instant> createdAt) {
        // A warning, a chargeback, its reversal and a second chargeback are four adjustments that do not name each
        // other. Only their amount shows them to be one dispute.
        String id = transaction + ":" + amount.minorUnits();
        switch (status) {
            case PENDING_APPROVAL -> statement.dispute(id, amount, DisputeState.OPEN, Funds.UNSTATED, step);
            case APPROVED -> withdrawn(statement, id, amount, step, createdAt.orElse(statement.at()));
            case REJECTED -> statement.dispute(id, amount, DisputeState.CLOSED, Funds.UNSTATED, step);
            case REVERSED -> {
                createdAt.filter(statement.at()::isAfter).ifPresent(at -> withdrawn(statement, id, amount, step, at));
                statement.dispute(id, amount, stateAfterReversal(step), Funds.CLEARED, step);
            }
        }
    }

    private static void withdrawn(Statement statement, String dispute, Money amount, int step, Instant at) {
        statement.add(new Fact.Dispute(dispute, amount, DisputeState.LOST, Funds.WITHDRAWN, step, false, at));
        CaveatKind kind = step == CHARGEBACK ? CaveatKind.SEPARATE_CHARGEBACK : CaveatKind.CHARGEBACK_WARNING;
        statement.add(new Fact.Caveat(kind, dispute, at));
    }

    private static DisputeState stateAfterReversal(int step) {
        return step == WARNING ? DisputeState.CLOSED : DisputeState.WON;
    }
}
