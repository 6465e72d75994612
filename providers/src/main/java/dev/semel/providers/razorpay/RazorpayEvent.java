package dev.semel.providers.razorpay;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Reads an event by the entities that it carries: a payment means the same under every event type. */
final class RazorpayEvent {
    static final Set<String> PROMISE_A_PAYMENT = Set.of(
            "payment.authorized",
            "payment.captured",
            "payment.failed",
            "order.paid",
            "invoice.paid",
            "invoice.partially_paid",
            "payment_link.paid",
            "payment_link.partially_paid",
            "qr_code.credited",
            "subscription.charged",
            "virtual_account.credited");

    private static final Set<String> REFUND_STANDS = Set.of("created", "pending", "processed");
    private static final Set<String> INQUIRY_PHASES = Set.of("fraud", "retrieval");

    private final Fields event;
    private final Fields payment;
    private final Statement statement;

    private RazorpayEvent(Fields event, String paymentId, Instant receivedAt) {
        this.event = event;
        this.payment = entity(event, "payment");
        this.statement = new Statement(paymentId, event.unixTime("created_at").orElse(receivedAt));
    }

    static Fields entity(Fields event, String kind) {
        return event.at("payload").at(kind).at("entity");
    }

    /** The entity that an event of this type is about, if it concerns a payment at all. */
    static String kindOf(String type) {
        if (type.startsWith("refund.")) {
            return "refund";
        }
        return type.startsWith("payment.dispute.") ? "dispute" : "payment";
    }

    static List<Reading> read(Fields event, String orderKey, Instant receivedAt) {
        String type = event.id("event");
        String kind = kindOf(type);
        boolean hasPayment = event.at("payload").has("payment");
        if (kind.equals("payment") && !hasPayment && !PROMISE_A_PAYMENT.contains(type)) {
            return Statement.ignoredType();
        }
        Fields entity = entity(event, kind);
        String paymentId = entity.id(kind.equals("payment") ? "id" : "payment_id");
        RazorpayEvent reader = new RazorpayEvent(event, paymentId, receivedAt);
        if (paymentId.equals(reader.payment.text("id"))) {
            reader.payment();
            reader.references(orderKey);
        }
        if (kind.equals("refund") && !reader.isUncaptured()) {
            reader.refund(entity);
        } else if (kind.equals("dispute")) {
            reader.dispute(entity);
        }
        return reader.statement.readings();
    }

    private boolean isUncaptured() {
        return Set.of("authorized", "refunded").contains(payment.text("status"))
                && !payment.flag("captured").orElse(true);
    }

    /** Razorpay lets go of an authorisation that was never captured by refunding it. */
    private boolean wasReleased() {
        // While the refund is under way, the payment can still say that it is authorised.
        return isUncaptured()
                && (payment.text("status").equals("refunded")
                        || REFUND_STANDS.contains(entity(event, "refund").text("status")));
    }

    /** The status decides: a failed payment can say that it is captured. */
    private void payment() {
        Money amount = payment.money("amount", payment.currency("currency"));
        statement.requested(amount);
        switch (payment.text("status")) {
            case "created" -> statement.reached(Stage.CREATED);
            case "pending" -> statement.reached(Stage.PROCESSING);
            case "authorized" -> statement.reached(wasReleased() ? Stage.CANCELED : Stage.AUTHORIZED);
            case "failed" -> failed();
            case "captured", "refunded" -> capturedOrReleased(amount);
            default -> throw payment.unknown("status");
        }
    }

    /** A failure ends any earlier hold. An authorisation from the same second is a late one, and stands. */
    private void failed() {
        statement.reached(Stage.FAILED);
        statement.add(new Fact.Progress(Stage.RELEASED, statement.at().minusMillis(1)));
    }

    private void capturedOrReleased(Money amount) {
        if (wasReleased()) {
            statement.reached(Stage.CANCELED);
            return;
        }
        if (kindOf(event.text("event")).equals("payment")) {
            statement.captured(amount);
        } else {
            // A refund or a dispute comes later than the capture. The payment's creation is the better guess.
            Instant guess = payment.unixTime("created_at").orElse(statement.at());
            statement.add(new Fact.CapturedTotal(amount, Fact.Basis.RESTATED, guess));
        }
        if (payment.has("amount_refunded")) {
            statement.refundedSoFar(payment.money("amount_refunded", amount.currency()));
        }
    }

    private void references(String orderKey) {
        statement.reference(
                ReferenceKind.ORDER,
                payment.at("notes").text(orderKey),
                entity(event, "order").text("receipt"),
                payment.text("order_id"));
        statement.reference(ReferenceKind.INVOICE, payment.text("invoice_id"));
        statement.reference(ReferenceKind.CUSTOMER, payment.text("customer_id"));
        statement.reference(
                ReferenceKind.SUBSCRIPTION, entity(event, "subscription").text("id"));
    }

    private void refund(Fields refund) {
        Outcome outcome = switch (refund.text("status")) {
            case "created", "pending" -> Outcome.PENDING;
            case "processed" -> Outcome.SUCCEEDED;
            case "failed" -> Outcome.UNDONE;
            default -> throw refund.unknown("status");
        };
        statement.refund(
                refund.id("id"),
                refund.money("amount", refund.currency("currency")),
                outcome,
                refund.unixTime("created_at"));
    }

    /** {@code amount_deducted} is what Razorpay has taken, which as a rule is nothing until the dispute is lost. */
    private void dispute(Fields dispute) {
        Money amount = dispute.money("amount", dispute.currency("currency"));
        DisputeState state = switch (dispute.text("status")) {
            case "open", "under_review" ->
                INQUIRY_PHASES.contains(dispute.text("phase")) ? DisputeState.INQUIRY : DisputeState.OPEN;
            case "lost" -> DisputeState.LOST;
            case "won" -> DisputeState.WON;
            case "closed" -> DisputeState.CLOSED;
            default -> throw dispute.unknown("status");
        };
        long deducted = dispute.has("amount_deducted")
                ? dispute.money("amount_deducted", amount.currency()).minorUnits()
                : 0;
        String id = dispute.id("id");
        if (state == DisputeState.WON) {
            statement.dispute(id, amount, state, Funds.CLEARED, 0);
        } else if (deducted > 0) {
            statement.dispute(id, new Money(deducted, amount.currency()), state, Funds.WITHDRAWN, 0);
        } else {
            statement.dispute(id, amount, state, state == DisputeState.LOST ? Funds.WITHDRAWN : Funds.UNSTATED, 0);
        }
    }
}
