package dev.semel.providers.paystack;

import dev.semel.common.Json;
import dev.semel.config.Mode;
import dev.semel.config.Section;
import dev.semel.core.Fact;
import dev.semel.core.Fingerprint;
import dev.semel.core.Reading;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Request;
import dev.semel.providers.adapter.AbstractAdapter;
import dev.semel.providers.adapter.EventTypes;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.HeaderField;
import dev.semel.providers.signature.HeaderScheme;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.support.ExampleValues;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class PaystackAdapter extends AbstractAdapter {
    private static final Scheme SCHEME =
            HeaderScheme.of(new HeaderField("x-paystack-signature", ""), HmacKey.Algorithm.SHA512, Encoding.HEX);
    public static final Provider PROVIDER = new Provider(
            "paystack",
            (source, origin) -> new PaystackAdapter(source),
            url -> SCHEME,
            "the secret API key of the source's mode",
            List.of("pk_test_", "pk_live_"));

    private static final int FINGERPRINT_VERSION = 1;

    /** The event ID that {@link #identity} gives a paid refund for which Paystack names no ID. */
    private static final Pattern UNNAMED_REFUND = Pattern.compile(
            "refund\\.processed:(?<payment>.+):(?<refund>" + PaystackEvent.UNNAMED + "\\p{XDigit}{16})");

    private static final EventTypes TYPES = EventTypes.builder()
            .booked("""
                    charge.success charge.dispute.create charge.dispute.remind charge.dispute.resolve refund.failed
                    refund.needs-attention refund.pending refund.processed refund.processing""")
            // A paid invoice or payment request has its own charge.success. Transfers are paid from the balance.
            .movesNoMoney("""
                    bank.transfer.rejected customeridentification.* dedicatedaccount.* direct_debit.authorization.*
                    invoice.* paymentrequest.* product.* subscription.* transfer.failed transfer.reversed
                    transfer.success""")
            .build();

    private final String orderKey;

    private PaystackAdapter(Section source) {
        super(source, SCHEME, TYPES);
        this.orderKey = orderKey(source);
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(request.body(), PaystackAdapter::identity));
    }

    /** Paystack sends no event ID. What happens once to an object is known by the two, and the rest by its content. */
    private static Identity identity(Fields event) {
        String type = event.id("event");
        Fields data = event.at("data");
        String payment = null;
        String occasion = null;
        if (type.equals("charge.success")) {
            payment = data.soundId("reference");
            occasion = data.soundId("id");
        } else if (type.startsWith("charge.dispute.")) {
            payment = data.at("transaction").soundId("reference");
            occasion = type.equals("charge.dispute.remind") ? null : data.soundId("id");
        } else if (type.startsWith("refund.")) {
            payment = data.soundId("transaction_reference");
            occasion = payment == null ? null : payment + ":" + PaystackEvent.refundId(data);
        }
        Mode mode = switch (data.text("domain")) {
            case "live" -> Mode.LIVE;
            case "test" -> Mode.TEST;
            default -> null;
        };
        return new Identity(
                type + ":" + (occasion == null ? event.digest() : occasion),
                type,
                payment,
                mode,
                Fingerprint.of(
                        FINGERPRINT_VERSION,
                        String.valueOf(payment),
                        String.valueOf(mode),
                        data.text("amount"),
                        data.text("refund_amount"),
                        data.text("currency"),
                        data.text("resolution"),
                        data.text("id")));
    }

    @Override
    public List<Reading> read(byte[] event, Instant receivedAt) {
        return PaystackEvent.read(Fields.parse(event), orderKey, receivedAt);
    }

    @Override
    public List<Reading> readRepeat(String eventId, Instant receivedAt) {
        Matcher refund = UNNAMED_REFUND.matcher(eventId);
        if (!refund.matches()) {
            return List.of();
        }
        Statement statement = new Statement(refund.group("payment"), receivedAt);
        statement.caveat(Fact.CaveatKind.REFUND_REPEATED, refund.group("refund"));
        return statement.readings();
    }

    @Override
    public Redaction redaction() {
        return PaystackRedaction.of(orderKey);
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        ExampleValues values = new ExampleValues(example, label, now);
        long id = Long.parseLong(values.own().substring(0, 12), 16);
        return values.fill(
                switch (example) {
                    case PAYMENT -> """
                    {"event": "charge.success", "data": {"id": %d, "domain": "test", "status": "success", "reference": "$payment",
                      "amount": $amount, "currency": "NGN", "paid_at": "$time", "metadata": {%s: $label}}}
                    """.formatted(id, Json.text(orderKey));
                    case REFUND -> """
                    {"event": "refund.processed", "data": {"domain": "test", "status": "processed", "refund_reference": "$own",
                      "transaction_reference": "$payment", "amount": "$amount", "currency": "NGN"}}
                    """;
                    case DISPUTE -> """
                    {"event": "charge.dispute.resolve", "data": {"id": %d, "domain": "test", "status": "resolved",
                      "resolution": "merchant-accepted", "refund_amount": $amount, "currency": "NGN", "updated_at": "$time",
                      "transaction": {"reference": "$payment"}}}
                    """.formatted(id);
                });
    }
}
