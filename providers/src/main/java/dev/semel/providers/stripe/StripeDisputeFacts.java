package dev.semel.providers.stripe;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.DisputeMovement;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Money;
import dev.semel.providers.support.Fields;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Set;

/** A dispute as it stood at one moment: its status, and what its balance transactions took and returned. */
final class StripeDisputeFacts {
    /** The reporting categories and the types of a balance transaction that is only a fee. */
    private static final Set<String> FEES =
            Set.of("fee", "network_cost", "tax", "stripe_fee", "stripe_fx_fee", "tax_fee");

    /** A report overrules the balance transactions only if it is clearly later than they are. */
    private static final Duration CLEARLY_LATER = Duration.ofSeconds(10);

    private final Fields dispute;
    private final String type;
    private final Instant at;
    private final String id;
    private final Money disputed;
    private final DisputeState state;
    private boolean estimated;

    StripeDisputeFacts(Fields dispute, String type, Instant at) {
        this.dispute = dispute;
        this.type = type;
        this.at = at;
        String status = dispute.id("status");
        this.id = dispute.id("id");
        this.disputed = StripeFacts.money(dispute, "amount");
        this.state = switch (status) {
            case "won" -> DisputeState.WON;
            case "lost" -> DisputeState.LOST;
            case "warning_closed", "charge_refunded", "prevented" -> DisputeState.CLOSED;
            default -> status.startsWith("warning_") ? DisputeState.INQUIRY : DisputeState.OPEN;
        };
    }

    List<Fact> facts() {
        List<DisputeMovement> movements = movements();
        Funds funds = funds(movements);
        Instant reportedAt = at;
        if (funds == Funds.CLEARED && !movements.isEmpty()) {
            Instant soonest = movements.get(movements.size() - 1).at().plus(CLEARLY_LATER);
            reportedAt = at.isBefore(soonest) ? soonest : at;
        }
        List<Fact> facts = new ArrayList<>(movements);
        facts.add(new Fact.Dispute(id, disputed, state, funds, 0, false, reportedAt));
        if (estimated) {
            facts.add(new Fact.Caveat(Fact.CaveatKind.RATE_UNSTATED, id, at));
        }
        return facts;
    }

    /** The list has the say, unless the event itself announces a movement that the list does not show yet. */
    private Funds funds(List<DisputeMovement> movements) {
        boolean cameBack = state == DisputeState.WON || type.equals("charge.dispute.funds_reinstated");
        if (cameBack && movements.stream().noneMatch(DisputeMovement::returned)) {
            return Funds.CLEARED;
        }
        if (dispute.has("balance_transactions")) {
            return movements.isEmpty() && type.equals("charge.dispute.funds_withdrawn")
                    ? Funds.WITHDRAWN
                    : Funds.ITEMIZED;
        }
        return state == DisputeState.OPEN || state == DisputeState.LOST ? Funds.WITHDRAWN : Funds.UNSTATED;
    }

    /** Oldest first, in the dispute's currency. A transaction's fee is beside its amount, and is no chargeback. */
    private List<DisputeMovement> movements() {
        List<Fields> transactions = dispute.list("balance_transactions").stream()
                .filter(moved -> !FEES.contains(moved.text("reporting_category"))
                        && !FEES.contains(moved.text("type"))
                        && moved.integer("amount") != 0)
                .sorted(Comparator.comparing(this::timeOf).thenComparing(moved -> moved.integer("amount") > 0))
                .toList();
        List<DisputeMovement> movements = new ArrayList<>();
        long withheld = 0;
        for (int i = 0; i < transactions.size(); i++) {
            Fields moved = transactions.get(i);
            boolean returned = moved.integer("amount") > 0;
            long amount = settled(moved).minorUnits();
            if (!moved.currency("currency").equals(disputed.currency())) {
                // The rate moves while a dispute lasts. What is taken first, and what a win returns, is still the
                // whole.
                long most = returned && i > 0 ? withheld : disputed.minorUnits();
                boolean whole = i == 0 || (returned && state == DisputeState.WON && i == transactions.size() - 1);
                amount = whole ? most : converted(moved, transactions.get(0), most);
            }
            withheld = Math.max(0, withheld + (returned ? -amount : amount));
            if (amount > 0) {
                movements.add(new DisputeMovement(
                        id, moved.id("id"), disputed.withMinorUnits(amount), returned, timeOf(moved)));
            }
        }
        return movements;
    }

    /** The first transaction stands for the disputed amount. Another is its share of that, at its own exchange rate. */
    private long converted(Fields moved, Fields first, long most) {
        BigDecimal perUnit = BigDecimal.valueOf(disputed.minorUnits())
                .divide(BigDecimal.valueOf(settled(first).minorUnits()), MathContext.DECIMAL128);
        if (hasRate(moved) && hasRate(first)) {
            perUnit = perUnit.multiply(first.decimal("exchange_rate"))
                    .divide(moved.decimal("exchange_rate"), MathContext.DECIMAL128);
        } else if (!settled(moved).equals(settled(first))) {
            estimated = true;
        }
        BigDecimal share = perUnit.multiply(BigDecimal.valueOf(settled(moved).minorUnits()));
        // Stripe rounded both transactions to the balance's minor unit.
        boolean isAll = share.add(perUnit).compareTo(BigDecimal.valueOf(most)) >= 0;
        return isAll ? most : share.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }

    private static boolean hasRate(Fields moved) {
        return moved.has("exchange_rate") && moved.decimal("exchange_rate").signum() > 0;
    }

    private static Money settled(Fields moved) {
        Currency balance = moved.currency("currency");
        return StripeFacts.UNITS.toIso(
                BigDecimal.valueOf(moved.integer("amount")).abs(), balance, moved.pathOf("amount"));
    }

    private Instant timeOf(Fields moved) {
        return moved.unixTime("created").orElse(at);
    }
}
