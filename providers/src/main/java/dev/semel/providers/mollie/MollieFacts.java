package dev.semel.providers.mollie;

import dev.semel.config.Mode;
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
import dev.semel.providers.support.MinorUnits;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a payment, and its captures, refunds and chargebacks, into facts. */
final class MollieFacts {
    static final Set<String> RESOURCES = Set.of("payment", "capture", "refund", "chargeback");

    private final Statement statement;
    private final Instant at;

    /** {@code at} is when the entities were as they are given. It dates only what they do not date themselves. */
    private MollieFacts(String payment, Instant at) {
        this.statement = new Statement(payment, at);
        this.at = at;
    }

    static @Nullable Mode modeOf(Fields entity) {
        return switch (entity.text("mode")) {
            case "live" -> Mode.LIVE;
            case "test" -> Mode.TEST;
            default -> null;
        };
    }

    /** The entity may be newer than its event, so the event's type says what became of a capture or a refund. */
    static List<Reading> ofEvent(MollieEvent event, Fields entity, String orderKey, Instant receivedAt) {
        String resource = event.resource();
        MollieFacts facts = new MollieFacts(
                entity.id(resource.equals("payment") ? "id" : "paymentId"),
                event.createdAt().orElse(receivedAt));
        switch (resource) {
            case "payment" -> facts.payment(entity, orderKey);
            case "capture" -> facts.capture(entity, event.change());
            case "refund" -> facts.refund(entity, event.change());
            case "chargeback" -> facts.chargeback(entity, event.change().equals("reversed"));
            default -> throw new IllegalArgumentException("Not a part of a payment: " + resource);
        }
        return facts.statement.readings();
    }

    /** For a payment that was read with all of its parts embedded. */
    static List<Reading> ofWholePayment(Fields payment, String orderKey, Instant readAt) {
        MollieFacts facts = new MollieFacts(payment.id("id"), readAt);
        List<Fields> refunds = payment.at("_embedded").list("refunds");
        List<Fields> chargebacks = payment.at("_embedded").list("chargebacks");
        facts.payment(payment, orderKey);
        payment.at("_embedded").list("captures").forEach(capture -> facts.capture(capture, capture.text("status")));
        refunds.forEach(refund -> facts.refund(refund, refund.text("status")));
        chargebacks.forEach(chargeback -> facts.chargeback(chargeback, false));
        return exceeds(payment, "amountRefunded", refunds) || exceeds(payment, "amountChargedBack", chargebacks)
                ? facts.statement.readingsWithCase(
                        "Mollie states more as refunded or charged back than it lists, and only what it lists is booked")
                : facts.statement.readings();
    }

    private static boolean exceeds(Fields payment, String total, List<Fields> parts) {
        long listed = parts.stream()
                .mapToLong(part -> money(part, "amount").minorUnits())
                .reduce(0, Math::addExact);
        return payment.has(total) && money(payment, total).minorUnits() > listed;
    }

    private void payment(Fields payment, String orderKey) {
        Money amount = money(payment, "amount");
        statement.requested(amount);
        switch (payment.text("status")) {
            case "open" -> statement.reached(Stage.CREATED);
            case "pending" -> statement.reached(Stage.PROCESSING);
            case "authorized" -> statement.reached(Stage.AUTHORIZED);
            case "paid" -> statement.captured(capturedOf(payment, amount), payment.time("paidAt"));
            case "failed" -> {
                statement.add(
                        new Fact.Progress(Stage.FAILED, payment.time("failedAt").orElse(at)));
                statement.add(new Fact.Progress(
                        Stage.RELEASED, payment.time("failedAt").orElse(at)));
            }
            case "canceled", "expired" -> statement.reached(Stage.CANCELED);
            default -> throw payment.unknown("status");
        }
        statement.reference(ReferenceKind.ORDER, payment.at("metadata").text(orderKey), payment.text("orderId"));
        statement.reference(ReferenceKind.SUBSCRIPTION, payment.text("subscriptionId"));
        statement.reference(ReferenceKind.CUSTOMER, payment.text("customerId"));
    }

    /** A hold may be captured in part. A payment without a hold states no captured amount. */
    private static Money capturedOf(Fields payment, Money amount) {
        if (payment.has("amountCaptured") && money(payment, "amountCaptured").minorUnits() > 0) {
            return money(payment, "amountCaptured");
        }
        if (payment.text("captureMode").equals("manual")) {
            throw new UnreadableException(payment.pathOf("amountCaptured")
                    + " is missing or zero, though the payment is captured manually and is paid");
        }
        return amount;
    }

    private void capture(Fields capture, String status) {
        String id = capture.id("id");
        Money amount = money(capture, "amount");
        Instant createdAt = capture.time("createdAt").orElse(at);
        switch (status) {
            case "pending" -> statement.add(new Fact.Capture(id, amount, Outcome.PENDING, createdAt));
            case "succeeded" -> statement.add(new Fact.Capture(id, amount, Outcome.SUCCEEDED, createdAt));
            case "failed" -> {
                statement.captureFailed(id, amount, createdAt);
                statement.add(new Fact.Caveat(Fact.CaveatKind.FAILURE, id, createdAt));
            }
            default -> throw capture.unknown("status");
        }
    }

    private void refund(Fields refund, String status) {
        Outcome outcome = switch (status) {
            case "queued", "pending", "processing" -> Outcome.PENDING;
            case "refunded" -> Outcome.SUCCEEDED;
            case "failed", "canceled" -> Outcome.UNDONE;
            default -> throw refund.unknown("status");
        };
        statement.refund(refund.id("id"), money(refund, "amount"), outcome, refund.time("createdAt"));
    }

    private void chargeback(Fields chargeback, boolean knownReversed) {
        String id = chargeback.id("id");
        Money amount = money(chargeback, "amount");
        statement.add(new Fact.Dispute(
                id,
                amount,
                DisputeState.LOST,
                Funds.WITHDRAWN,
                0,
                false,
                chargeback.time("createdAt").orElse(at)));
        if (knownReversed || chargeback.has("reversedAt")) {
            statement.add(new Fact.Dispute(
                    id,
                    amount,
                    DisputeState.WON,
                    Funds.CLEARED,
                    1,
                    false,
                    chargeback.time("reversedAt").orElse(at)));
        }
    }

    private static Money money(Fields owner, String name) {
        Fields amount = owner.at(name);
        return MinorUnits.fromMajor(amount.decimal("value"), amount.currency("currency"), amount.pathOf("value"));
    }
}
