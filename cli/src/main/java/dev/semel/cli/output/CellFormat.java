package dev.semel.cli.output;

import static java.util.stream.Collectors.joining;

import dev.semel.core.Money;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values as the commands show them. */
public final class CellFormat {
    private static final String NONE = "-";

    private CellFormat() {}

    /** A time is shown to the second, in UTC. */
    public static String text(@Nullable Object value) {
        if (value instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(CellFormat::text).collect(joining("; "));
        }
        if (value instanceof Map<?, ?> fields) {
            return fields.isEmpty()
                    ? NONE
                    : fields.entrySet().stream()
                            .map(field -> field.getKey() + " " + text(field.getValue()))
                            .collect(joining(", "));
        }
        return value == null ? NONE : value.toString();
    }

    /** In major units, such as {@code 12.50}. */
    public static String amount(Number minorUnits, @Nullable String currency) {
        if (currency == null) {
            return NONE;
        }
        int decimals = Money.currency(currency).getDefaultFractionDigits();
        return new BigDecimal(new BigInteger(minorUnits.toString()), decimals).toPlainString();
    }

    public static String count(long number, String one, String many) {
        return number + " " + (number == 1 ? one : many);
    }
}
