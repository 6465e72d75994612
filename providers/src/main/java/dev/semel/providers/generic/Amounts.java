package dev.semel.providers.generic;

import static java.util.Objects.requireNonNull;

import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.core.Money;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.MinorUnits;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a sender writes money.
 *
 * @param currency of events that state none
 */
record Amounts(Unit unit, @Nullable Currency currency) {
    enum Unit {
        MINOR,
        MAJOR
    }

    /** There is no default unit: the wrong one would book a hundred times too much or too little. */
    static Amounts read(Section source, boolean needed) {
        Function<String, Unit> unit = Values.oneOf(Unit.class);
        if (needed && !source.has("amounts")) {
            source.report("amounts", "is missing; write minor if the sender writes 12.50 as 1250, or else major");
        }
        return new Amounts(
                source.optional("amounts", unit).orElse(Unit.MINOR),
                source.optional("currency", Amounts::code).orElse(null));
    }

    private static Currency code(String value) {
        try {
            return Money.currency(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("must be an ISO 4217 code, such as KES", e);
        }
    }

    Money read(Fields event, String amountAt, @Nullable String currencyAt) {
        boolean stated = currencyAt != null
                && (currency == null || event.pick(currencyAt).has(currencyAt));
        Currency used = stated ? event.pick(requireNonNull(currencyAt)).currency(currencyAt) : requireNonNull(currency);
        return MinorUnits.ISO.toIso(event.pick(amountAt).decimal(amountAt).movePointRight(shift(used)), used, amountAt);
    }

    String write(Money amount) {
        return BigDecimal.valueOf(amount.minorUnits(), shift(amount.currency())).toPlainString();
    }

    private int shift(Currency used) {
        return unit == Unit.MAJOR ? used.getDefaultFractionDigits() : 0;
    }
}
