package dev.semel.providers.checkout;

import dev.semel.core.Money;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.MinorUnits;
import dev.semel.providers.support.Statement;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;

/** Checkout.com writes minor units, and gives the Chilean peso two decimals where ISO 4217 gives it none. */
final class CheckoutAmounts {
    private static final MinorUnits UNITS = new MinorUnits(Map.of("CLP", 2));

    private CheckoutAmounts() {}

    /** The event's own amount. Where the units differ, the statement keeps it as it was written too. */
    static Money amountOf(Fields data, Statement statement) {
        Currency currency = data.currency("currency");
        if (UNITS.differ(currency)) {
            statement.providerAmount(data.integer("amount"));
        }
        return UNITS.toIso(data.integer("amount"), currency, data.pathOf("amount"));
    }

    /** One of the payment's running totals. Not every event has them. */
    static Optional<Money> balance(Fields data, String name) {
        Fields balances = data.at("balances");
        return balances.has(name)
                ? Optional.of(UNITS.toIso(balances.integer(name), data.currency("currency"), balances.pathOf(name)))
                : Optional.empty();
    }
}
