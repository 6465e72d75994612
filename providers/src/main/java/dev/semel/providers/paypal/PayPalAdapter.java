package dev.semel.providers.paypal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.config.Mode;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.core.Reading;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Origin;
import dev.semel.providers.Request;
import dev.semel.providers.adapter.AbstractAdapter;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.paypal.PayPalFacts.OrderField;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.support.ExampleValues;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public final class PayPalAdapter extends AbstractAdapter {
    private static final Scheme ANY_SOURCES = PayPalScheme.of(Mode.TEST, List.of());

    public static final Provider PROVIDER = new Provider(
            "paypal",
            PayPalAdapter::new,
            url -> ANY_SOURCES,
            "the webhook's ID from the app's list of webhooks, which is not the app's client ID or secret",
            List.of(),
            new PayPalDashboard());

    private static final String ORDER_FIELDS = "order-id-from";

    private final PayPalFacts facts;
    private final @Nullable EventApi readBack;

    private PayPalAdapter(Section source, Origin origin) {
        super(
                source,
                PayPalScheme.of(
                        origin.mode(),
                        source.optional("certificate", pem -> PayPalCertificates.parse(pem.getBytes(UTF_8)))
                                .orElse(List.of())),
                PayPalEvent.TYPES);
        this.facts = new PayPalFacts(
                source.has(ORDER_FIELDS)
                        ? source.list(ORDER_FIELDS, Values.oneOf(OrderField.class))
                        : List.of(OrderField.values()));
        this.readBack = source.has("api")
                ? new PayPalReadBack(new PayPalClient(source.section("api"), origin.mode()), facts)
                : null;
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(request.body(), body -> PayPalEvent.of(body).identity()));
    }

    @Override
    public List<Reading> read(byte[] body, Instant receivedAt) {
        PayPalEvent event = PayPalEvent.of(Fields.parse(body));
        return readBack != null && event.kind().isPresent()
                ? List.of(new Reading.Incomplete())
                : facts.read(event, receivedAt);
    }

    @Override
    public Optional<EventApi> events() {
        return Optional.ofNullable(readBack);
    }

    @Override
    public Redaction redaction() {
        return PayPalRedaction.of();
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        String event = """
                {"id": "WH-$own", "create_time": "$time", "event_type": "%s", "resource_version": "2.0",
                 "resource": {"create_time": "$time", "%s": {"currency_code": "USD", "value": "$decimal"}, %s}}""";
        return new ExampleValues(example, label, now)
                .fill(
                        switch (example) {
                            case PAYMENT -> event.formatted("PAYMENT.CAPTURE.COMPLETED", "amount", """
                    "id": "CAP$payment", "status": "COMPLETED", "invoice_id": $label, "custom_id": $label""");
                            case REFUND -> event.formatted("PAYMENT.CAPTURE.REFUNDED", "amount", """
                    "id": "REF$own", "status": "COMPLETED",
                    "links": [{"rel": "up", "href": "https://api.sandbox.paypal.com/v2/payments/captures/CAP$payment"}]""");
                            case DISPUTE -> event.formatted("CUSTOMER.DISPUTE.RESOLVED", "dispute_amount", """
                    "dispute_id": "PP-D-$own", "status": "RESOLVED", "dispute_outcome": {"outcome_code": "RESOLVED_BUYER_FAVOUR"},
                    "disputed_transactions": [{"seller_transaction_id": "CAP$payment"}]""");
                        });
    }
}
