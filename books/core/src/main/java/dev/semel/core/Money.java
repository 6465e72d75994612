package dev.semel.core;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Currency;
import java.util.Locale;

/** An amount in ISO 4217 minor units. */
public record Money(long minorUnits, Currency currency) {
    /** Far above any real payment, and exact in a JSON reader that uses doubles. */
    public static final long MAX_MINOR_UNITS = 1_000_000_000_000_000L;

    public Money {
        if (minorUnits < 0 || minorUnits > MAX_MINOR_UNITS) {
            throw new IllegalArgumentException("amount %d is outside 0 to %d".formatted(minorUnits, MAX_MINOR_UNITS));
        }
    }

    public static Money of(long minorUnits, String currencyCode) {
        return new Money(minorUnits, currency(currencyCode));
    }

    /** Looks a code up in any letter case. Metals and test codes have no minor unit and are refused. */
    public static Currency currency(String code) {
        String notACurrency = "currency is not an ISO 4217 code";
        Currency currency;
        try {
            currency = Currency.getInstance(code.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(notACurrency, e);
        }
        if (currency.getDefaultFractionDigits() < 0) {
            throw new IllegalArgumentException(notACurrency);
        }
        return currency;
    }

    public Money withMinorUnits(long other) {
        return new Money(other, currency);
    }

    /** Writes a signed amount in major units, such as {@code -12.50}. */
    public static String format(long minorUnits, Currency currency) {
        return inMajorUnits(BigInteger.valueOf(minorUnits), currency).toPlainString();
    }

    /** With all of the currency's decimals. */
    public static BigDecimal inMajorUnits(BigInteger minorUnits, Currency currency) {
        return new BigDecimal(minorUnits, currency.getDefaultFractionDigits());
    }

    @Override
    public String toString() {
        return format(minorUnits, currency) + " " + currency;
    }
}
