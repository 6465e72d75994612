package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.core.Money;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Currency;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Amounts, times and names as the pages write them. */
public final class Words {
    private static final String NONE = "–";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Words() {}

    /** With the currency's own sign and decimals. The separators are the same for all, as currencies share tables. */
    public static String money(BigInteger minorUnits, @Nullable String code) {
        if (code == null) {
            return NONE;
        }
        Currency currency = Money.currency(code);
        int decimals = currency.getDefaultFractionDigits();
        DecimalFormat digits = new DecimalFormat("#,##0", DecimalFormatSymbols.getInstance(Locale.US));
        digits.setMinimumFractionDigits(decimals);
        String sign = currency.getSymbol(Locale.US);
        return (minorUnits.signum() < 0 ? "−" : "")
                + sign
                + (Character.isLetter(sign.charAt(sign.length() - 1)) ? "\u00a0" : "")
                + digits.format(new BigDecimal(minorUnits.abs(), decimals));
    }

    public static String money(long minorUnits, @Nullable String code) {
        return money(BigInteger.valueOf(minorUnits), code);
    }

    /** An amount of an object that has a currency. */
    public static String money(JsonNode owner, String field) {
        return money(owner.path(field).bigIntegerValue(), owner.path("currency").textValue());
    }

    public static String number(long count) {
        return String.format(Locale.US, "%,d", count);
    }

    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String times(long count) {
        return count == 1 ? "once" : count == 2 ? "twice" : number(count) + " times";
    }

    public static String time(@Nullable Instant time) {
        return time == null ? NONE : TIME.format(time);
    }

    public static String time(JsonNode time) {
        return time.isTextual() ? time(Instant.parse(time.asText())) : NONE;
    }

    public static String millis(long millis) {
        if (millis < 1_000) {
            return millis + " ms";
        }
        return millis < 120_000
                ? String.format(Locale.US, "%.1f s", millis / 1_000.0)
                : number(millis / 60_000) + " min";
    }

    public static String text(@Nullable String text) {
        return text == null || text.isEmpty() ? NONE : text;
    }

    public static String text(JsonNode value) {
        if (value.isContainerNode()) {
            return text(
                    value.isArray()
                            ? value.valueStream().map(Words::text).collect(Collectors.joining("; "))
                            : value.propertyStream()
                                    .map(field -> field.getKey().replace('_', ' ') + " " + text(field.getValue()))
                                    .collect(Collectors.joining(", ")));
        }
        return text(value.asText(""));
    }

    /** One of Semel's own names, such as {@code PARTIALLY_REFUNDED}, as the start of a sentence. */
    public static String label(Object name) {
        String words = name.toString()
                .replace('_', ' ')
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\bid\\b", "ID")
                .replaceAll("\\bapi\\b", "API");
        return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    /** The style for one of Semel's states. */
    public static String tone(Object state) {
        return switch (state.toString().toLowerCase(Locale.ROOT)) {
            case "succeeded", "up", "done", "resolved", "settled", "delivered", "won" -> "good";
            case "unknown", "waiting", "open", "pending", "paused" -> "warn";
            case "failed", "halted", "refused", "lost", "down" -> "bad";
            case "authorized", "processing", "running", "live" -> "busy";
            default -> "plain";
        };
    }

    /** One figure of something that has a before and an after. */
    public static String step(JsonNode change, Function<JsonNode, String> figure) {
        String after = figure.apply(change.path("after"));
        String before = change.hasNonNull("before") ? figure.apply(change.path("before")) : "none";
        return before.equals(after) ? after : before + " → " + after;
    }
}
