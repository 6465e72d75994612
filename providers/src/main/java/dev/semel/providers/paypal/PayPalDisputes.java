package dev.semel.providers.paypal;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.CaveatKind;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;

/** A dispute takes no money until it is lost. A reversal or a refund may report that loss too, and then counts in its place. */
final class PayPalDisputes {
    private PayPalDisputes() {}

    static List<Reading> read(PayPalResource resource, Instant at) {
        Fields dispute = resource.fields();
        List<Fields> transactions = dispute.list("disputed_transactions");
        if (transactions.size() != 1) {
            throw new UnreadableException(
                    dispute.pathOf("disputed_transactions") + " does not name exactly one payment");
        }
        Statement statement = PayPalFacts.aboutCapture(transactions.get(0).id("seller_transaction_id"), at);
        String id = dispute.id("dispute_id");
        Money disputed = PayPalResource.money(dispute.at("dispute_amount"));
        boolean inquiry = dispute.text("dispute_life_cycle_stage").equals("INQUIRY");
        statement.add(new Fact.Caveat(
                CaveatKind.DISPUTE_SETTLED_APART,
                id,
                dispute.time("create_time").orElse(at)));
        if (!resource.status().equals("RESOLVED")) {
            statement.dispute(id, disputed, inquiry ? DisputeState.INQUIRY : DisputeState.OPEN, Funds.UNSTATED, 0);
            return statement.readings();
        }
        Fields outcome = dispute.at("dispute_outcome");
        switch (outcome.text("outcome_code")) {
            case "RESOLVED_BUYER_FAVOUR", "ACCEPTED" -> {
                Money lost =
                        outcome.has("amount_refunded") ? PayPalResource.money(outcome.at("amount_refunded")) : disputed;
                statement.dispute(id, lost, DisputeState.LOST, Funds.WITHDRAWN, 0);
            }
            case "RESOLVED_SELLER_FAVOUR", "CANCELED_BY_BUYER", "DENIED" ->
                statement.dispute(id, disputed, inquiry ? DisputeState.CLOSED : DisputeState.WON, Funds.CLEARED, 0);
            // Another dispute of the same payment has taken its place.
            case "NONE" -> statement.dispute(id, disputed, DisputeState.CLOSED, Funds.UNSTATED, 0);
            case "RESOLVED_WITH_PAYOUT" -> {
                statement.dispute(id, disputed, DisputeState.CLOSED, Funds.UNSTATED, 0);
                return statement.readingsWithCase(
                        "PayPal's protection paid for the dispute, and the event does not say whether you kept the money");
            }
            default -> throw outcome.unknown("outcome_code");
        }
        return statement.readings();
    }
}
