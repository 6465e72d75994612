package dev.semel.providers.stripe;

import dev.semel.config.Section;
import dev.semel.core.Reading;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Origin;
import dev.semel.providers.Request;
import dev.semel.providers.adapter.AbstractAdapter;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.api.BalanceApi;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.HeaderField;
import dev.semel.providers.signature.HeaderScheme;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.signature.SignedText;
import dev.semel.providers.signature.Timestamp;
import dev.semel.providers.support.Fields;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public final class StripeAdapter extends AbstractAdapter {
    private static final String HEADER = "Stripe-Signature";
    private static final Scheme SCHEME = HeaderScheme.of(
                    new HeaderField(HEADER, "v1="), HmacKey.Algorithm.SHA256, Encoding.HEX)
            .over(SignedText.of("{timestamp}.{body}"))
            .timedBy(Timestamp.seconds(HEADER, "t="), ",");
    public static final Provider PROVIDER = new Provider(
            "stripe",
            StripeAdapter::new,
            url -> SCHEME,
            "the endpoint's signing secret, which begins with whsec_; stripe listen has one of its own",
            List.of("sk_", "rk_", "pk_", "we_"),
            new StripeDashboard());

    private final String orderKey;

    private final @Nullable ProviderApi api;

    private final @Nullable EventApi events;
    private final @Nullable BalanceApi balance;

    private StripeAdapter(Section source, Origin origin) {
        super(source, SCHEME, StripeEventTypes.ALL);
        this.orderKey = orderKey(source);
        StripeClient client = source.has("api") ? new StripeClient(source.section("api"), origin.mode()) : null;
        this.api = client == null ? null : new StripeApi(client, orderKey);
        this.events = client == null ? null : new StripeEventApi(source.section("api"), client, orderKey);
        this.balance = client == null ? null : new StripeBalanceApi(source.section("api"), client);
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(StripeIdentity.of(request.body()));
    }

    @Override
    public List<Reading> read(byte[] event, Instant receivedAt) {
        return new StripeEvent(Fields.parse(event), orderKey, receivedAt).read(events != null);
    }

    @Override
    public Redaction redaction() {
        return StripeRedaction.of(orderKey);
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        return StripeExamples.of(example, label, orderKey, now);
    }

    @Override
    public Optional<ProviderApi> api() {
        return Optional.ofNullable(api);
    }

    @Override
    public Optional<EventApi> events() {
        return Optional.ofNullable(events);
    }

    @Override
    public Optional<BalanceApi> balance() {
        return Optional.ofNullable(balance);
    }
}
