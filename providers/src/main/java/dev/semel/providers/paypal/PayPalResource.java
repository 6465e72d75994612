package dev.semel.providers.paypal;

import dev.semel.core.Money;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.MinorUnits;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An event's {@code resource}. Its two versions come under the same event names, and differ in their fields. */
record PayPalResource(Fields fields) {
    private static final Pattern LAST_SEGMENTS = Pattern.compile(".*/([a-z]+)/([\\w-]{1,255})/?");

    /** Version 1 calls it {@code state}, and writes it in small letters. */
    String status() {
        return fields.text(statusField()).toUpperCase(Locale.ROOT);
    }

    UnreadableException unknownStatus() {
        return fields.unknown(statusField());
    }

    private String statusField() {
        return fields.has("state") ? "state" : "status";
    }

    Money amount() {
        return money(fields.at("amount"));
    }

    /** Version 1 writes a refund or a reversal with either sign. */
    Money amountGoingBack() {
        Fields amount = fields.at("amount");
        String total = amount.text("total");
        return total.matches("-\\d{1,18}(\\.\\d{1,3})?")
                ? MinorUnits.fromMajor(
                        new BigDecimal(total).negate(), amount.currency("currency"), amount.pathOf("total"))
                : amount();
    }

    static Money money(Fields amount) {
        String value = amount.has("total") ? "total" : "value";
        return MinorUnits.fromMajor(
                amount.decimal(value),
                amount.currency(amount.has("currency") ? "currency" : "currency_code"),
                amount.pathOf(value));
    }

    /** The capture or sale that a refund or a reversal takes money from. */
    Optional<String> capture() {
        return Stream.of("capture_id", "sale_id")
                .flatMap(name -> Stream.ofNullable(fields.soundId(name)))
                .findFirst()
                .or(() -> linked("up|capture|sale", "captures?|sales?"));
    }

    /** The hold from which a capture was made. */
    Optional<String> authorization() {
        return Optional.ofNullable(relatedIds().soundId("authorization_id"))
                .or(() -> linked("up|authorization", "authorizations?"));
    }

    Optional<String> order() {
        return Optional.ofNullable(relatedIds().soundId("order_id")).or(() -> linked("up", "orders"));
    }

    /** The ID at the end of a link. Both arguments are patterns. */
    Optional<String> linked(String relation, String collection) {
        return fields.list("links").stream()
                .filter(link -> link.text("rel").matches(relation))
                .map(link -> LAST_SEGMENTS.matcher(link.text("href")))
                .filter(href -> href.matches() && href.group(1).matches(collection))
                .map(href -> href.group(2))
                .findFirst();
    }

    private Fields relatedIds() {
        return fields.at("supplementary_data").at("related_ids");
    }
}
