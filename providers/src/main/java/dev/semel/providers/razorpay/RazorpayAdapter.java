package dev.semel.providers.razorpay;

import dev.semel.common.Json;
import dev.semel.config.Section;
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
import java.time.Instant;
import java.util.List;

public final class RazorpayAdapter extends AbstractAdapter {
    private static final Scheme SCHEME = HeaderScheme.of(
                    new HeaderField("X-Razorpay-Signature", ""), HmacKey.Algorithm.SHA256, Encoding.HEX)
            .withIdIn("X-Razorpay-Event-Id");
    public static final Provider PROVIDER = new Provider(
            "razorpay",
            (source, origin) -> new RazorpayAdapter(source),
            url -> SCHEME,
            "the secret that was typed when the webhook was made",
            List.of("rzp_test_", "rzp_live_"));

    private static final int FINGERPRINT_VERSION = 1;

    private static final EventTypes TYPES = EventTypes.builder()
            .booked(RazorpayEvent.PROMISE_A_PAYMENT)
            .booked("""
                    refund.created refund.failed refund.processed refund.speed_changed payment.dispute.action_required
                    payment.dispute.closed payment.dispute.created payment.dispute.lost payment.dispute.under_review
                    payment.dispute.won""")
            // If one of these carries a payment all the same, that payment is booked.
            .movesNoMoney("""
                    account.* fund_account.* invoice.expired payment.downtime.* payment_link.cancelled
                    payment_link.expired payout.* payout_link.* product.* qr_code.closed qr_code.created
                    settlement.processed subscription.* token.* transaction.created transfer.failed transfer.processed
                    virtual_account.closed virtual_account.created""")
            .build();

    private final String orderKey;

    private RazorpayAdapter(Section source) {
        super(source, SCHEME, TYPES);
        this.orderKey = orderKey(source);
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(request.body(), RazorpayAdapter::identity));
    }

    /** From the body alone. The header with Razorpay's own event ID is not signed, so a copy can come under any. */
    private static Identity identity(Fields event) {
        String type = event.id("event");
        Fields entity = RazorpayEvent.entity(event, RazorpayEvent.kindOf(type));
        String own = entity.soundId("id");
        String payment = entity.has("payment_id")
                ? entity.soundId("payment_id")
                : RazorpayEvent.entity(event, "payment").soundId("id");
        String occasion = own == null
                ? event.digest()
                : switch (type) {
                    case "payment.authorized",
                            "payment.captured",
                            "payment.failed",
                            "order.paid",
                            "refund.created",
                            "refund.processed",
                            "refund.failed" -> own;
                    // A dispute that was decided can be opened again.
                    case "payment.dispute.created",
                            "payment.dispute.won",
                            "payment.dispute.lost",
                            "payment.dispute.closed" ->
                        own
                                + event.unixTime("created_at")
                                        .map(at -> ":" + at.getEpochSecond())
                                        .orElse("");
                    default -> event.digest();
                };
        return new Identity(
                type + ":" + occasion,
                type,
                payment,
                null,
                Fingerprint.of(
                        FINGERPRINT_VERSION, String.valueOf(payment), entity.text("amount"), entity.text("currency")));
    }

    @Override
    public List<Reading> read(byte[] event, Instant receivedAt) {
        return RazorpayEvent.read(Fields.parse(event), orderKey, receivedAt);
    }

    @Override
    public Redaction redaction() {
        return RazorpayRedaction.of(orderKey);
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        return new ExampleValues(example, label, now)
                .fill(
                        switch (example) {
                            case PAYMENT -> """
                    {"entity": "event", "event": "payment.captured", "contains": ["payment"], "created_at": $seconds,
                     "payload": {"payment": {"entity": {"id": "pay_$payment", "entity": "payment", "status": "captured",
                       "captured": true, "amount": $amount, "currency": "INR", "notes": {%s: $label}}}}}
                    """.formatted(Json.text(orderKey));
                            case REFUND -> """
                    {"entity": "event", "event": "refund.processed", "contains": ["refund"], "created_at": $seconds,
                     "payload": {"refund": {"entity": {"id": "rfnd_$own", "entity": "refund", "status": "processed",
                       "payment_id": "pay_$payment", "amount": $amount, "currency": "INR"}}}}
                    """;
                            // Without a time, which would make each sending a new event.
                            case DISPUTE -> """
                    {"entity": "event", "event": "payment.dispute.lost", "contains": ["dispute"],
                     "payload": {"dispute": {"entity": {"id": "disp_$own", "entity": "dispute", "status": "lost",
                       "payment_id": "pay_$payment", "amount": $amount, "amount_deducted": $amount, "currency": "INR"}}}}
                    """;
                        });
    }
}
