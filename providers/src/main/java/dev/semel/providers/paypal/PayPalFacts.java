package dev.semel.providers.paypal;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.CaveatKind;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.Subject.Link;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A payment is a capture or, where money was held first, the authorisation with all of its captures. Refunds and disputes
 * name only a capture, which stands for the payment until its own event names an authorisation.
 */
record PayPalFacts(List<OrderField> orderFields) {
    /** Where a shop can put its order's ID. */
    enum OrderField {
        INVOICE_ID,
        CUSTOM_ID,
        ORDER_ID
    }

    List<Reading> read(PayPalEvent event, Instant receivedAt) {
        PayPalResource resource = event.resource();
        if (event.kind().isPresent()
                && event.type().matches(".*\\.(DECLINED|DENIED|FAILED)")
                && resource.status().equals("COMPLETED")) {
            throw new UnreadableException("the event's type reports a failure, and its resource is completed");
        }
        Instant at = resource.fields().time("update_time").or(event::createdAt).orElse(receivedAt);
        return event.kind()
                .map(kind -> switch (kind) {
                    case AUTHORIZATION -> authorization(resource, at);
                    case CAPTURE -> capture(resource, at);
                    case REFUND -> refund(resource, at);
                    case REVERSAL -> reversal(resource, at);
                    case DISPUTE -> PayPalDisputes.read(resource, at);
                })
                .orElseGet(Statement::ignoredType);
    }

    static Statement aboutCapture(String capture, Instant at) {
        return new Statement(new Subject(capture, Link.STANDALONE, List.of()), at);
    }

    private List<Reading> authorization(PayPalResource authorization, Instant at) {
        Statement statement = new Statement(authorization.fields().id("id"), at);
        statement.requested(authorization.amount());
        statement.reached(
                switch (authorization.status()) {
                    case "PENDING" -> Stage.PROCESSING;
                    case "CREATED", "AUTHORIZED", "CAPTURED", "PARTIALLY_CAPTURED" -> Stage.AUTHORIZED;
                    case "DENIED" -> Stage.FAILED;
                    case "VOIDED", "EXPIRED" -> Stage.CANCELED;
                    default -> throw authorization.unknownStatus();
                });
        return withReferences(statement, authorization);
    }

    private List<Reading> capture(PayPalResource capture, Instant at) {
        String id = capture.fields().id("id");
        Money amount = capture.amount();
        Optional<String> hold = capture.authorization();
        Statement statement = hold.map(held -> new Statement(new Subject(held, Link.NAMED, List.of(id)), at))
                .orElseGet(() -> aboutCapture(id, at));
        if (hold.isEmpty()) {
            statement.requested(amount);
        }
        switch (capture.status()) {
            case "PENDING" -> {
                statement.add(new Fact.Capture(id, amount, Outcome.PENDING, at));
                statement.reached(Stage.PROCESSING);
            }
            case "COMPLETED" -> statement.add(new Fact.Capture(id, amount, Outcome.SUCCEEDED, at));
            // Its last update was the refund.
            case "PARTIALLY_REFUNDED", "REFUNDED" ->
                statement.add(new Fact.Capture(id, amount, Outcome.SUCCEEDED, createdAt(capture, at)));
            case "DECLINED", "DENIED", "FAILED" -> {
                statement.captureFailed(id, amount, at);
                statement.reached(Stage.FAILED);
            }
            default -> throw capture.unknownStatus();
        }
        return withReferences(statement, capture);
    }

    /** {@code total_refunded_amount} is not used, because it holds reversals too. */
    private static List<Reading> refund(PayPalResource refund, Instant at) {
        Statement statement = aboutCapture(
                refund.capture().orElseThrow(() -> new UnreadableException("the refund names no capture or sale")), at);
        Outcome outcome = switch (refund.status()) {
            case "PENDING" -> Outcome.PENDING;
            case "COMPLETED" -> Outcome.SUCCEEDED;
            case "FAILED", "CANCELLED" -> Outcome.UNDONE;
            default -> throw refund.unknownStatus();
        };
        statement.refund(
                refund.fields().id("id"),
                refund.amountGoingBack(),
                outcome,
                refund.fields().time("create_time"));
        return statement.readings();
    }

    private static List<Reading> reversal(PayPalResource reversal, Instant at) {
        if (!reversal.status().equals("COMPLETED")) {
            throw reversal.unknownStatus();
        }
        String stated = reversal.fields().id("id");
        Optional<String> capture = reversal.capture();
        // Version 1 can name no parent. PayPal's examples then have the sale's ID as its own, and its own in a link. So
        // it waits, and becomes a case unless a payment has that ID.
        Statement statement = capture.map(named -> aboutCapture(named, at))
                .orElseGet(() -> new Statement(new Subject(stated, Link.MENTIONED, List.of()), at));
        String id = capture.isPresent()
                ? stated
                : reversal.linked("self", "refunds?").orElse(stated);
        statement.add(new Fact.Dispute(
                id, reversal.amountGoingBack(), DisputeState.LOST, Funds.WITHDRAWN, 0, false, createdAt(reversal, at)));
        statement.caveat(CaveatKind.PAYMENT_REVERSAL, id);
        return statement.readings();
    }

    private static Instant createdAt(PayPalResource resource, Instant otherwise) {
        return resource.fields().time("create_time").orElse(otherwise);
    }

    private List<Reading> withReferences(Statement statement, PayPalResource resource) {
        Fields fields = resource.fields();
        String subscription = fields.text("billing_agreement_id");
        statement.reference(ReferenceKind.SUBSCRIPTION, subscription);
        statement.reference(
                ReferenceKind.ORDER,
                orderFields.stream()
                        .map(field -> switch (field) {
                            case INVOICE_ID -> fields.text(fields.has("invoice_id") ? "invoice_id" : "invoice_number");
                            // Every renewal repeats its subscription's value, and would look like one order paid twice.
                            case CUSTOM_ID ->
                                subscription.isEmpty()
                                        ? fields.text(fields.has("custom_id") ? "custom_id" : "custom")
                                        : "";
                            case ORDER_ID -> resource.order().orElse("");
                        })
                        .toArray(String[]::new));
        return statement.readings();
    }
}
