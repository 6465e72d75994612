package dev.semel.providers.square;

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
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an event by its object's status. The event's type only says which object it is. */
final class SquareEvent {
    private SquareEvent() {}

    /** Empty for a type that concerns no payment. */
    static String kindOf(String type) {
        return switch (type) {
            case "payment.created", "payment.updated" -> "payment";
            case "refund.created", "refund.updated" -> "refund";
            case "dispute.created", "dispute.state.updated", "dispute.state.changed" -> "dispute";
            default -> "";
        };
    }

    static List<Reading> read(Fields event, Instant receivedAt) {
        String kind = kindOf(event.id("type"));
        Fields object = event.at("data").at("object").at(kind);
        Instant at = Stream.of(event.time("created_at"), object.time("updated_at"))
                .flatMap(Optional::stream)
                .max(Comparator.naturalOrder())
                .orElse(receivedAt);
        return switch (kind) {
            case "payment" -> payment(object, at);
            case "refund" -> refund(object, at);
            case "dispute" -> dispute(object, at);
            default -> Statement.ignoredType();
        };
    }

    private static List<Reading> payment(Fields payment, Instant at) {
        Statement statement = new Statement(payment.id("id"), at);
        // amount_money leaves out the tip, so it will do only where there is none.
        Money total =
                money(payment, payment.has("total_money") || payment.has("tip_money") ? "total_money" : "amount_money");
        statement.requested(total);
        switch (payment.text("status")) {
            case "PENDING" -> statement.reached(Stage.PROCESSING);
            case "APPROVED" -> statement.reached(Stage.AUTHORIZED);
            case "COMPLETED" ->
                statement.captured(
                        total,
                        payment.at("card_details").at("card_payment_timeline").time("captured_at"));
            case "CANCELED" -> statement.reached(Stage.CANCELED);
            case "FAILED" -> failed(statement, payment, total);
            default -> throw payment.unknown("status");
        }
        if (payment.has("refunded_money")) {
            statement.refundedSoFar(money(payment, "refunded_money"));
        }
        statement.reference(ReferenceKind.ORDER, payment.text("reference_id"), payment.text("order_id"));
        statement.reference(ReferenceKind.CUSTOMER, payment.text("customer_id"));
        return statement.readings();
    }

    /** The status is final. A card loses its hold, and a bank debit that had completed comes back. */
    private static void failed(Statement statement, Fields payment, Money total) {
        statement.failedAndReleased();
        if (!payment.text("source_type").equals("CARD")) {
            statement.add(new Fact.Bounced(total, statement.at()));
        }
    }

    private static List<Reading> refund(Fields refund, Instant at) {
        if (refund.flag("unlinked").orElse(false)) {
            throw new UnreadableException("an unlinked refund pays money out and belongs to no payment");
        }
        Statement statement = new Statement(refund.id("payment_id"), at);
        Outcome outcome = switch (refund.text("status")) {
            case "PENDING" -> Outcome.PENDING;
            case "COMPLETED" -> Outcome.SUCCEEDED;
            // Either can follow PENDING, by when the payment's running total may hold the refund.
            case "REJECTED", "FAILED" -> Outcome.UNDONE;
            default -> throw refund.unknown("status");
        };
        statement.refund(refund.id("id"), money(refund, "amount_money"), outcome, refund.time("created_at"));
        return statement.readings();
    }

    /** Square withholds the money from the start of a chargeback, and none for an inquiry. */
    private static List<Reading> dispute(Fields dispute, Instant at) {
        Statement statement = new Statement(dispute.at("disputed_payment").id("payment_id"), at);
        DisputeState state = switch (dispute.text("state")) {
            case "INQUIRY_EVIDENCE_REQUIRED", "INQUIRY_PROCESSING" -> DisputeState.INQUIRY;
            case "INQUIRY_CLOSED" -> DisputeState.CLOSED;
            case "EVIDENCE_REQUIRED", "PROCESSING" -> DisputeState.OPEN;
            case "LOST", "ACCEPTED" -> DisputeState.LOST;
            case "WON" -> DisputeState.WON;
            default -> throw dispute.unknown("state");
        };
        Funds funds = switch (state) {
            case INQUIRY, CLOSED -> Funds.UNSTATED;
            case OPEN, LOST -> Funds.WITHDRAWN;
            case WON -> Funds.CLEARED;
        };
        statement.dispute(
                dispute.id(dispute.has("dispute_id") && !dispute.has("id") ? "dispute_id" : "id"),
                money(dispute, "amount_money"),
                state,
                funds,
                0);
        return statement.readings();
    }

    private static Money money(Fields owner, String name) {
        return owner.at(name).money("amount", owner.at(name).currency("currency"));
    }
}
