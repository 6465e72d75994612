package dev.semel.providers.checkout;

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
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;

public final class CheckoutAdapter extends AbstractAdapter {
    private static final Scheme SCHEME =
            HeaderScheme.of(new HeaderField("Cko-Signature", ""), HmacKey.Algorithm.SHA256, Encoding.HEX);

    public static final Provider PROVIDER = new Provider(
            "checkout",
            (source, origin) -> new CheckoutAdapter(source),
            url -> SCHEME,
            "the webhook's signature key, which is not its authorization header key",
            List.of("sk_", "pk_", "ack_", "wf_"));

    private static final int FINGERPRINT_VERSION = 1;

    private static final EventTypes TYPES = EventTypes.builder()
            .booked(CheckoutPayments.TYPES)
            .booked(CheckoutDisputes.TYPES)
            .opensCase("a payout to a bank account belongs to no payment", "payment_paid")
            .movesNoMoney("""
                    payment_authorization_increment_declined payment_compliance_review payment_optimized
                    payment_retry_scheduled payment_void_declined payment_instrument_* payments_disabled payments_enabled
                    payouts_disabled payouts_enabled action_required bank_account_updated batch_successful
                    batch_unsuccessful fraud_reported issuer_reversal_processed network_token_update status_changed
                    sub_entity_created transfer_status_changed 3ds_card_* aml_verification_* authentication_*
                    authorization_* card_* digital_card_* face_authentication_* full_dd_* id_document_verification_*
                    identity_verification_* issuing_* match_* vmss_*""")
            .build();

    private final String orderKey;

    private CheckoutAdapter(Section source) {
        super(source, SCHEME, TYPES);
        this.orderKey = orderKey(source);
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(request.body(), CheckoutAdapter::identity));
    }

    private static Identity identity(Fields event) {
        String type = event.id("type");
        Fields data = event.at("data");
        return new Identity(
                event.id("id"),
                type,
                data.soundId(CheckoutPayments.TYPES.contains(type) ? "id" : "payment_id"),
                null,
                Fingerprint.of(
                        FINGERPRINT_VERSION,
                        type,
                        data.text("id"),
                        data.text("payment_id"),
                        data.text("action_id"),
                        data.text("amount"),
                        data.text("currency")));
    }

    @Override
    public List<Reading> read(byte[] body, Instant receivedAt) {
        Fields event = Fields.parse(body);
        String type = event.id("type");
        Instant at = event.time("created_on").or(() -> event.time("timestamp")).orElse(receivedAt);
        if (CheckoutPayments.TYPES.contains(type)) {
            return CheckoutPayments.read(type, event.at("data"), orderKey, at);
        }
        return CheckoutDisputes.TYPES.contains(type)
                ? CheckoutDisputes.read(type, event.at("data"), at)
                : Statement.ignoredType();
    }

    @Override
    public Redaction redaction() {
        return CheckoutRedaction.of(orderKey);
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        String action = """
                "type": "payment_%s", "data": {"id": "pay_$payment", "action_id": "act_$own", "reference": $label,
                 "amount": $amount, "currency": "USD", "processed_on": "$time", "balances": {"total_%1$s": $amount}}""";
        String what = switch (example) {
            case PAYMENT -> action.formatted("captured");
            case REFUND -> action.formatted("refunded");
            case DISPUTE -> """
                "type": "dispute_lost", "data": {"id": "dsp_$own", "payment_id": "pay_$payment", "amount": $amount, "currency": "USD"}""";
        };
        return new ExampleValues(example, label, now)
                .fill("{\"id\": \"evt_$own\", \"created_on\": \"$time\", " + what + "}");
    }
}
