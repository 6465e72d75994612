package dev.semel.providers.paddle;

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
import dev.semel.providers.signature.SignedText;
import dev.semel.providers.signature.Timestamp;
import dev.semel.providers.support.ExampleValues;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import java.time.Instant;
import java.util.List;

public final class PaddleAdapter extends AbstractAdapter {
    private static final String HEADER = "Paddle-Signature";
    private static final Scheme SCHEME = HeaderScheme.of(
                    new HeaderField(HEADER, "h1="), HmacKey.Algorithm.SHA256, Encoding.HEX)
            .over(SignedText.of("{timestamp}:{body}"))
            .timedBy(Timestamp.seconds(HEADER, "ts="), ";");
    public static final Provider PROVIDER = new Provider(
            "paddle",
            (source, origin) -> new PaddleAdapter(source),
            url -> SCHEME,
            "the notification destination's secret key",
            List.of("pdl_live_apikey_", "pdl_sdbx_apikey_", "ntfset_", "live_", "test_"));

    private static final int FINGERPRINT_VERSION = 1;

    private static final EventTypes TYPES =
            EventTypes.builder().booked("""
                    adjustment.created adjustment.updated transaction.billed transaction.canceled transaction.completed
                    transaction.created transaction.paid transaction.past_due transaction.payment_failed
                    transaction.ready transaction.revised transaction.updated""").movesNoMoney("""
                    address.* api_key.* api_key_exposure.* business.* client_token.* customer.* discount.*
                    discount_group.* payment_method.* payout.created payout.paid price.* product.* report.*
                    subscription.*""").build();

    private final String orderKey;

    private PaddleAdapter(Section source) {
        super(source, SCHEME, TYPES);
        this.orderKey = orderKey(source);
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(request.body(), PaddleAdapter::identity));
    }

    /** Not by {@code notification_id}, which differs for each destination and each replay. */
    private static Identity identity(Fields event) {
        String type = event.id("event_type");
        Fields data = event.at("data");
        String payment = data.soundId(type.startsWith("transaction.") ? "id" : "transaction_id");
        return new Identity(
                event.id("event_id"),
                type,
                payment,
                null,
                Fingerprint.of(
                        FINGERPRINT_VERSION,
                        type,
                        String.valueOf(payment),
                        data.text("id"),
                        data.text("status"),
                        data.text("action"),
                        data.text("currency_code"),
                        data.at("totals").text("total"),
                        data.at("details").at("totals").text("grand_total")));
    }

    @Override
    public List<Reading> read(byte[] event, Instant receivedAt) {
        return PaddleEvent.read(Fields.parse(event), orderKey, receivedAt);
    }

    @Override
    public Redaction redaction() {
        return PaddleRedaction.of(orderKey);
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        return new ExampleValues(example, label, now)
                .fill(
                        example == Example.PAYMENT
                                ? """
                  {"event_id": "evt_$own", "event_type": "transaction.completed", "occurred_at": "$time",
                   "data": {"id": "txn_$payment", "status": "completed", "currency_code": "USD", "items": [], "payments": [],
                     "custom_data": {%s: $label}, "details": {"totals": {"grand_total": "$amount"}, "tax_rates_used": [], "line_items": []}}}
                  """.formatted(Json.text(orderKey))
                                : """
                  {"event_id": "evt_$own", "event_type": "adjustment.created", "occurred_at": "$time",
                   "data": {"id": "adj_$own", "action": "%s", "status": "approved", "transaction_id": "txn_$payment",
                     "currency_code": "USD", "items": [], "totals": {"total": "$amount"}}}
                  """.formatted(example == Example.REFUND ? "refund" : "chargeback"));
    }
}
