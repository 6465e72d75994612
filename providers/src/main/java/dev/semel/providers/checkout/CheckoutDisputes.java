package dev.semel.providers.checkout;

import static java.util.Objects.requireNonNull;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** In these events {@code data.id} is the dispute, and {@code data.payment_id} the payment. */
final class CheckoutDisputes {
    private record Effect(DisputeState state, Funds funds) {}

    private static final Effect TAKEN = new Effect(DisputeState.OPEN, Funds.WITHDRAWN);
    private static final Effect UNDER_WAY = new Effect(DisputeState.OPEN, Funds.UNSTATED);
    private static final Effect LOST = new Effect(DisputeState.LOST, Funds.WITHDRAWN);
    private static final Effect WON = new Effect(DisputeState.WON, Funds.CLEARED);
    private static final Effect ENDED = new Effect(DisputeState.CLOSED, Funds.CLEARED);

    private static final Map<String, Effect> EFFECTS = Map.ofEntries(
            Map.entry("request_for_information_received", new Effect(DisputeState.INQUIRY, Funds.UNSTATED)),
            Map.entry("dispute_received", TAKEN),
            Map.entry("dispute_evidence_required", TAKEN),
            Map.entry("dispute_evidence_submitted", UNDER_WAY),
            Map.entry("dispute_evidence_acknowledged_by_scheme", UNDER_WAY),
            Map.entry("dispute_arbitration_evidence_submitted", UNDER_WAY),
            Map.entry("dispute_arbitration_sent_to_scheme", UNDER_WAY),
            Map.entry("dispute_accepted", LOST),
            Map.entry("dispute_expired", LOST),
            Map.entry("dispute_lost", LOST),
            Map.entry("dispute_arbitration_lost", LOST),
            Map.entry("dispute_won", WON),
            Map.entry("dispute_arbitration_won", WON),
            Map.entry("dispute_canceled", WON),
            Map.entry("dispute_resolved", ENDED));

    static final Set<String> TYPES = EFFECTS.keySet();

    private CheckoutDisputes() {}

    static List<Reading> read(String type, Fields data, Instant at) {
        Effect effect = requireNonNull(EFFECTS.get(type));
        Statement statement = new Statement(data.id("payment_id"), at);
        // Older events of a win have no amount. All that was taken comes back, so none is needed.
        Money amount = effect.funds() == Funds.CLEARED && !data.has("amount")
                ? new Money(0, data.currency("currency"))
                : CheckoutAmounts.amountOf(data, statement);
        if (effect.equals(ENDED)
                && data.has("resolved_reason")
                && !data.text("resolved_reason").equals("already_refunded")) {
            statement.dispute(data.id("id"), amount, DisputeState.CLOSED, Funds.UNSTATED, 0);
            return statement.readingsWithCase(
                    "the dispute was resolved otherwise than by your own refund, as by Rapid Dispute Resolution, and the event does not say whether its money was taken");
        }
        statement.dispute(data.id("id"), amount, effect.state(), effect.funds(), 0);
        return statement.readings();
    }
}
