package dev.semel.providers.checkout;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An event about a payment reports one action on it, and the payment's totals after that action. */
final class CheckoutPayments {
    static final Set<String> TYPES = Set.of(
            "payment_approved",
            "payment_authentication_failed",
            "payment_authorization_incremented",
            "payment_authorized",
            "payment_canceled",
            "payment_capture_declined",
            "payment_capture_pending",
            "payment_captured",
            "payment_declined",
            "payment_expired",
            "payment_pending",
            "payment_refund_declined",
            "payment_refund_pending",
            "payment_refunded",
            "payment_returned",
            "payment_voided");

    private final Fields data;
    private final Statement statement;
    private final Instant at;

    private CheckoutPayments(Fields data, Instant eventAt) {
        this.data = data;
        this.at = data.time("processed_on").orElse(eventAt);
        this.statement = new Statement(data.id("id"), at);
    }

    static List<Reading> read(String type, Fields data, String orderKey, Instant eventAt) {
        // Payouts share these types and the payments' form of ID.
        if (data.has("destination") || data.at("source").text("type").equals("currency_account")) {
            return type.equals("payment_returned")
                    ? List.of(new Reading.Unreadable("a payout that came back belongs to no payment", true))
                    : Statement.ignored("a step of a payout, which is no payment");
        }
        CheckoutPayments event = new CheckoutPayments(data, eventAt);
        event.state(type);
        event.statement.reference(ReferenceKind.ORDER, data.at("metadata").text(orderKey), data.text("reference"));
        event.statement.reference(ReferenceKind.CUSTOMER, data.at("customer").text("id"));
        return event.statement.readings();
    }

    private void state(String type) {
        switch (type) {
            case "payment_pending" -> attempt(Stage.PROCESSING);
            case "payment_approved", "payment_authorized" -> attempt(Stage.AUTHORIZED);
            case "payment_declined", "payment_authentication_failed" -> attempt(Stage.FAILED);
            case "payment_expired" -> attempt(Stage.ABANDONED);
            case "payment_canceled" -> attempt(Stage.CANCELED);
            case "payment_voided" -> statement.reached(Stage.CANCELED);
            case "payment_authorization_incremented" -> statement.reached(Stage.AUTHORIZED);
            case "payment_capture_pending" -> statement.reached(Stage.PROCESSING);
            case "payment_capture_declined" -> {
                statement.add(new Fact.Capture(data.id("action_id"), amount(), Outcome.REJECTED, at));
                statement.reached(Stage.FAILED);
            }
            case "payment_captured" -> {
                statement.add(new Fact.Capture(data.id("action_id"), amount(), Outcome.SUCCEEDED, at));
                totalWithAction("total_captured").ifPresent(statement::captured);
            }
            case "payment_refund_pending" -> refund(Outcome.PENDING);
            case "payment_refund_declined" -> refund(Outcome.UNDONE);
            case "payment_refunded" -> {
                refund(Outcome.SUCCEEDED);
                totalWithAction("total_refunded").ifPresent(statement::refundedSoFar);
            }
            // The event does not name the capture, and the payer's bank takes the money as in a chargeback.
            case "payment_returned" ->
                statement.dispute(data.id("action_id"), amount(), DisputeState.LOST, Funds.WITHDRAWN, 0);
            default -> throw new IllegalArgumentException("Not a payment's event: " + type);
        }
        positive("total_authorized")
                .ifPresent(total -> statement.add(new Fact.Requested(total, Fact.Priority.ADJUSTED, at)));
    }

    private void attempt(Stage stage) {
        statement.reached(stage);
        if (data.has("amount")) {
            statement.requested(amount());
        }
    }

    private void refund(Outcome outcome) {
        statement.refund(data.id("action_id"), amount(), outcome, Optional.empty());
        positive("total_captured")
                .ifPresent(total -> statement.add(new Fact.CapturedTotal(total, Fact.Basis.RESTATED, at)));
    }

    /** A total that is less than its own last action shows that one of the two is not what Semel takes it for. */
    private Optional<Money> totalWithAction(String name) {
        Optional<Money> total = positive(name);
        if (total.isPresent() && total.get().minorUnits() < amount().minorUnits()) {
            throw new UnreadableException(data.pathOf("amount") + " is more than "
                    + data.at("balances").pathOf(name));
        }
        return total;
    }

    private Optional<Money> positive(String name) {
        return CheckoutAmounts.balance(data, name).filter(total -> total.minorUnits() > 0);
    }

    private Money amount() {
        return CheckoutAmounts.amountOf(data, statement);
    }
}
