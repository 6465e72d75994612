package dev.semel.providers.support;

import dev.semel.core.Money;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.UnsupportedException;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Map;

/**
 * Converts between a provider's amounts and ISO 4217 minor units.
 *
 * @param exponents the provider's number of decimals, by currency code, where it is not ISO's
 */
public record MinorUnits(Map<String, Integer> exponents) {
    public static final MinorUnits ISO = new MinorUnits(Map.of());

    /** Refuses as unreadable an amount that is out of range, or would have to be rounded. */
    public Money toIso(long amount, Currency currency, String field) {
        return toIso(BigDecimal.valueOf(amount), currency, field);
    }

    public Money toIso(BigDecimal amount, Currency currency, String field) {
        try {
            return new Money(amount.movePointRight(shift(currency)).longValueExact(), currency);
        } catch (ArithmeticException e) {
            throw new UnreadableException(field + " is not a whole number of " + currency + " minor units");
        } catch (IllegalArgumentException e) {
            throw new UnreadableException(field + " is negative or too large");
        }
    }

    /** Like {@link #toIso}, for an amount in major units such as 12.50. */
    public static Money fromMajor(BigDecimal amount, Currency currency, String field) {
        return ISO.toIso(amount.movePointRight(currency.getDefaultFractionDigits()), currency, field);
    }

    /** Refuses as unsupported an amount that the provider cannot express. */
    public long fromIso(Money amount) {
        try {
            return BigDecimal.valueOf(amount.minorUnits())
                    .movePointLeft(shift(amount.currency()))
                    .longValueExact();
        } catch (ArithmeticException e) {
            throw new UnsupportedException("amount", "must be whole " + amount.currency() + " for this provider");
        }
    }

    public boolean differ(Currency currency) {
        return shift(currency) != 0;
    }

    private int shift(Currency currency) {
        int iso = currency.getDefaultFractionDigits();
        return iso - exponents.getOrDefault(currency.getCurrencyCode(), iso);
    }
}
