package dev.semel.console.view;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.core.Money;
import dev.semel.forwarder.HandlerStatus;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes amounts, times and names as the pages show them. */
public final class DisplayFormat {
    private static final String NONE = "–";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private DisplayFormat() {}

    /** With the currency's own symbol and decimals. The separators never vary, because one table can hold several currencies. */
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

    public static String millis(long millis) {
        if (millis < 1_000) {
            return millis + " ms";
        }
        return millis < 120_000
                ? String.format(Locale.US, "%.1f s", millis / 1_000.0)
                : number(millis / 60_000) + " min";
    }

    public static String text(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return text(items.stream().map(DisplayFormat::text).collect(joining("; ")));
        }
        if (value instanceof Map<?, ?> fields) {
            return text(fields.entrySet().stream()
                    .map(field -> field.getKey().toString().replace('_', ' ') + " " + text(field.getValue()))
                    .collect(joining(", ")));
        }
        return value == null || value.equals("") ? NONE : value.toString();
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

    public static String indented(Object json) {
        return Json.read(Json.text(json), JsonNode.class).toPrettyString();
    }

    /** The CSS class that colours a state. */
    public static String tone(Object state) {
        return switch (state.toString().toLowerCase(Locale.ROOT)) {
            case "succeeded", "up", "done", "resolved", "settled", "delivered", "won", "approved" -> "good";
            case "unknown", "waiting", "open", "pending", "paused" -> "warn";
            case "failed", "halted", "refused", "lost", "down" -> "bad";
            case "authorized", "processing", "running", "live", "preparing", "checking" -> "busy";
            default -> "plain";
        };
    }

    public static String stateOf(HandlerStatus handler) {
        return handler.paused() || handler.heldSince() != null
                ? "paused"
                : handler.down() ? "down" : handler.running() ? "up" : "waiting";
    }

    /** A moment as a clock in that zone shows it. */
    public static String time(Instant time, ZoneId zone) {
        return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss ", Locale.ROOT).format(time.atZone(zone))
                + zone.getId();
    }
}
