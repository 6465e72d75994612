package dev.semel.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.Money;
import java.math.BigDecimal;
import java.time.Instant;

/** AdyenRows's webhooks and report rows, spelt out field by field. */
public final class AdyenRows {
    public static final String HEADER =
            "Merchant Account,Psp Reference,Merchant Reference,Creation Date,TimeZone,Type,Modification Reference,Gross Currency,"
                    + "Gross Debit (GC),Gross Credit (GC),Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),Batch Number\n";
    public static final Instant NOON = Instant.parse("2024-03-14T12:00:00Z");

    private AdyenRows() {}

    public static String event(String code, String payment, String own, long amount, Instant at) {
        return event("Shop", code, payment, own, Money.of(amount, "EUR"), at);
    }

    public static String event(
            String merchantAccount, String code, String payment, String own, Money amount, Instant at) {
        ObjectNode body = Json.object().put("live", "false");
        ObjectNode item = body.putArray("notificationItems")
                .addObject()
                .putObject("NotificationRequestItem")
                .put("eventCode", code)
                .put("pspReference", own)
                .put("merchantAccountCode", merchantAccount)
                .put("merchantReference", "order-" + payment)
                .put("success", "true")
                .put("eventDate", at.toString());
        item.putObject("amount")
                .put("value", amount.minorUnits())
                .put("currency", amount.currency().getCurrencyCode());
        if (!own.equals(payment)) {
            item.put("originalReference", payment);
        }
        return body.toString();
    }

    /** Authorised, and captured under the payment's ID with a C after it. */
    public static String[] paid(String payment, long amount, Instant at) {
        return new String[] {
            event("AUTHORISATION", payment, payment, amount, at), event("CAPTURE", payment, payment + "C", amount, at)
        };
    }

    /** A negative amount is a debit. A credit costs ten cents. */
    public static String row(String type, String payment, String modification, long amount, Instant at) {
        String gross = BigDecimal.valueOf(Math.abs(amount), 2).toPlainString();
        String money = amount < 0
                ? "%s,,EUR,%1$s,,".formatted(gross)
                : ",%s,EUR,,%s,0.10".formatted(gross, BigDecimal.valueOf(amount - 10, 2));
        return "Shop,%s,order-%1$s,%s,UTC,%s,%s,EUR,%s,7\n"
                .formatted(payment, at.toString().replace('T', ' ').replace("Z", ""), type, modification, money);
    }

    public static String settled(String payment, long amount, Instant at) {
        return row("Settled", payment, payment + "C", amount, at);
    }
}
