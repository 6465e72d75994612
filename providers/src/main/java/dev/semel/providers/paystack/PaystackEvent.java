package dev.semel.providers.paystack;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Ids;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.MinorUnits;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an event. Refunds name their payment by its reference alone, so that is its ID. */
final class PaystackEvent {
    /** XOF has no subunit, and Paystack multiplies it by 100 all the same. */
    private static final MinorUnits UNITS = new MinorUnits(Map.of("XOF", 2));

    static final String UNNAMED = "unnamed-";

    private PaystackEvent() {}

    static List<Reading> read(Fields event, String orderKey, Instant receivedAt) {
        Fields data = event.at("data");
        return switch (event.id("event")) {
            case "charge.success" -> charge(data, orderKey, receivedAt);
            case "refund.pending", "refund.processing", "refund.needs-attention" ->
                data.soundId("refund_reference") == null
                        ? Statement.ignored(
                                "a pending refund without a reference, which its outcome could not be matched to")
                        : refund(data, Outcome.PENDING, receivedAt);
            case "refund.processed" -> refund(data, Outcome.SUCCEEDED, receivedAt);
            // Without a name it may be an earlier try of a refund that then went through, so it undoes nothing.
            case "refund.failed" ->
                refund(data, refundId(data).startsWith(UNNAMED) ? Outcome.REJECTED : Outcome.UNDONE, receivedAt);
            case "charge.dispute.create", "charge.dispute.remind" -> dispute(data, DisputeState.OPEN, receivedAt);
            case "charge.dispute.resolve" -> dispute(data, resolution(data), receivedAt);
            default -> Statement.ignoredType();
        };
    }

    /** Two unnamed refunds of one amount cannot be told from one that was delivered twice. They count once, and open a case. */
    static String refundId(Fields data) {
        String id = data.soundId("refund_reference") != null ? data.soundId("refund_reference") : data.soundId("id");
        return id != null
                ? id
                : UNNAMED
                        + Ids.digest(data.text("transaction_reference"), data.text("amount"))
                                .substring(0, 16);
    }

    private static List<Reading> charge(Fields data, String orderKey, Instant receivedAt) {
        String reference = data.code("reference");
        Statement statement = new Statement(reference, data.time("paid_at").orElse(receivedAt));
        Money amount = money(statement, data, "amount");
        statement.requested(amount);
        statement.captured(amount);
        statement.reference(ReferenceKind.ORDER, data.at("metadata").text(orderKey), reference);
        statement.reference(ReferenceKind.CUSTOMER, data.at("customer").text("customer_code"));
        return statement.readings();
    }

    private static List<Reading> refund(Fields data, Outcome outcome, Instant receivedAt) {
        Statement statement = new Statement(data.code("transaction_reference"), receivedAt);
        statement.refund(refundId(data), money(statement, data, "amount"), outcome, Optional.empty());
        return statement.readings();
    }

    private static DisputeState resolution(Fields data) {
        return switch (data.text("resolution")) {
            case "merchant-accepted", "auto-accepted" -> DisputeState.LOST;
            case "declined" -> DisputeState.WON;
            default -> throw data.unknown("resolution");
        };
    }

    private static List<Reading> dispute(Fields data, DisputeState state, Instant receivedAt) {
        Fields transaction = data.at("transaction");
        Optional<Instant> resolvedAt = state == DisputeState.OPEN ? Optional.empty() : data.time("resolvedAt");
        Statement statement = new Statement(
                transaction.code("reference"),
                resolvedAt.or(() -> data.time("updated_at")).orElse(receivedAt));
        Money amount = data.has("refund_amount") || state == DisputeState.LOST
                ? money(statement, data, "refund_amount")
                : money(statement, transaction, "amount");
        statement.dispute(
                data.code("id"),
                amount,
                state,
                state == DisputeState.LOST ? Funds.WITHDRAWN : Funds.UNSTATED,
                state == DisputeState.OPEN ? 0 : 1);
        if (state == DisputeState.LOST) {
            statement.caveat(Fact.CaveatKind.DISPUTE_PAID_AS_REFUND, data.code("id"));
        }
        return statement.readings();
    }

    private static Money money(Statement statement, Fields owner, String name) {
        Currency currency = owner.currency("currency");
        Money amount = UNITS.toIso(owner.decimal(name), currency, owner.pathOf(name));
        if (UNITS.differ(currency)) {
            statement.providerAmount(UNITS.fromIso(amount));
        }
        return amount;
    }
}
