package dev.semel.providers.square;

import dev.semel.config.Section;
import dev.semel.config.Values;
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
import dev.semel.providers.signature.SignedText;
import dev.semel.providers.support.ExampleValues;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import java.net.URI;
import java.time.Instant;
import java.util.List;

public final class SquareAdapter extends AbstractAdapter {
    private static final HeaderScheme SCHEME = HeaderScheme.of(
                    new HeaderField("x-square-hmacsha256-signature", ""), HmacKey.Algorithm.SHA256, Encoding.BASE64)
            .over(SignedText.of("{url}{body}"));
    public static final Provider PROVIDER = new Provider(
            "square",
            (source, origin) -> new SquareAdapter(source),
            SquareAdapter::scheme,
            "the webhook subscription's signature key",
            List.of("EAAA", "sq0atp-", "sq0csp-", "sq0idp-", "sandbox-sq0"));

    private static final int FINGERPRINT_VERSION = 1;

    private static final EventTypes TYPES = EventTypes.builder()
            .booked("""
                    payment.created payment.updated refund.created refund.updated dispute.created dispute.state.changed
                    dispute.state.updated""")
            // Invoices, orders and terminals take and return money through payments and refunds, which have their own
            // events.
            .movesNoMoney("""
                    bank_account.* booking.* card.* catalog.* customer.* device.* dispute.evidence.* gift_card.*
                    inventory.* invoice.* job.* labor.* location.* loyalty.* merchant.* oauth.* online_checkout.* order.*
                    payout.failed payout.paid payout.sent subscription.* team_member.* terminal.* transfer_order.*
                    vendor.*""")
            .build();

    /** Square signs the URL that it was given, which a proxy hides from the server. */
    private SquareAdapter(Section source) {
        super(
                source,
                scheme(source.required("url", Values::url).map(URI::toString).orElse("")),
                TYPES);
    }

    private static Scheme scheme(String url) {
        return SCHEME.over(SCHEME.text().at(url));
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(request.body(), SquareAdapter::identity));
    }

    private static Identity identity(Fields event) {
        String type = event.id("type");
        String kind = SquareEvent.kindOf(type);
        Fields object = event.at("data").at("object").at(kind);
        String payment = switch (kind) {
            case "payment" -> object.soundId("id");
            case "refund" -> object.soundId("payment_id");
            default -> object.at("disputed_payment").soundId("payment_id");
        };
        return new Identity(
                event.id("event_id"),
                type,
                payment,
                null,
                Fingerprint.of(
                        FINGERPRINT_VERSION,
                        type,
                        String.valueOf(payment),
                        object.text("id"),
                        object.text("status"),
                        object.text("state"),
                        object.at("amount_money").text("amount"),
                        object.at("amount_money").text("currency"),
                        object.at("total_money").text("amount"),
                        object.at("refunded_money").text("amount")));
    }

    @Override
    public List<Reading> read(byte[] event, Instant receivedAt) {
        return SquareEvent.read(Fields.parse(event), receivedAt);
    }

    @Override
    public Redaction redaction() {
        return SquareRedaction.of();
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        return new ExampleValues(example, label, now)
                .fill(
                        switch (example) {
                            case PAYMENT -> """
                    {"type": "payment.updated", "event_id": "$own", "created_at": "$time",
                     "data": {"type": "payment", "id": "$payment", "object": {"payment": {
                       "id": "$payment", "status": "COMPLETED", "reference_id": $label,
                       "amount_money": {"amount": $amount, "currency": "USD"},
                       "total_money": {"amount": $amount, "currency": "USD"}}}}}
                    """;
                            case REFUND -> """
                    {"type": "refund.updated", "event_id": "$own", "created_at": "$time",
                     "data": {"type": "refund", "id": "$payment_$own", "object": {"refund": {
                       "id": "$payment_$own", "status": "COMPLETED", "payment_id": "$payment",
                       "amount_money": {"amount": $amount, "currency": "USD"}}}}}
                    """;
                            case DISPUTE -> """
                    {"type": "dispute.created", "event_id": "$own", "created_at": "$time",
                     "data": {"type": "dispute", "id": "$own", "object": {"dispute": {
                       "id": "$own", "state": "EVIDENCE_REQUIRED", "disputed_payment": {"payment_id": "$payment"},
                       "amount_money": {"amount": $amount, "currency": "USD"}}}}}
                    """;
                        });
    }
}
