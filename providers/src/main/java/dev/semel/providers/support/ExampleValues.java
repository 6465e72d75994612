package dev.semel.providers.support;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.core.Ids;
import dev.semel.providers.Example;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values in an example event. Examples of one label share their payment. */
public record ExampleValues(Example example, String label, Instant now) {
    private static final Pattern PLACE = Pattern.compile("\\$(payment|own|amount|decimal|label|time|seconds)");

    public String payment() {
        return Ids.digest(label).substring(0, 14);
    }

    /** For the event, and for its refund or dispute. */
    public String own() {
        return Ids.digest(label, example.name()).substring(0, 14);
    }

    public long amount() {
        return switch (example) {
            case PAYMENT -> 5000;
            case REFUND -> 1500;
            case DISPUTE -> 3500;
        };
    }

    public String time() {
        return now.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Fills {@code $payment}, {@code $own}, {@code $amount}, {@code $decimal} (the amount in major units), {@code $time}, {@code $seconds} and, with its quotes, {@code $label} into JSON. */
    public byte[] fill(String template) {
        String json = PLACE.matcher(template)
                .replaceAll(place -> Matcher.quoteReplacement(
                        switch (place.group(1)) {
                            case "payment" -> payment();
                            case "own" -> own();
                            case "amount" -> Long.toString(amount());
                            case "decimal" -> BigDecimal.valueOf(amount(), 2).toPlainString();
                            case "label" -> Json.text(label);
                            case "time" -> time();
                            default -> Long.toString(now.getEpochSecond());
                        }));
        return Json.bytes(Json.read(json, JsonNode.class));
    }
}
