package dev.semel.providers.gocardless;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Json;
import dev.semel.config.Section;
import dev.semel.core.Fingerprint;
import dev.semel.core.Reading;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Origin;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.adapter.AbstractAdapter;
import dev.semel.providers.adapter.EventTypes;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.support.ExampleValues;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public final class GoCardlessAdapter extends AbstractAdapter {
    public static final Provider PROVIDER = new Provider(
            "gocardless",
            GoCardlessAdapter::new,
            url -> new GoCardlessScheme(),
            "the webhook endpoint's secret",
            List.of("live_", "sandbox_"));

    private static final int FINGERPRINT_VERSION = 1;
    /** GoCardless sends up to 250. */
    private static final int MOST_EVENTS = 2_500;

    private static final EventTypes TYPES = EventTypes.builder()
            .booked(Action.allTypes())
            // The money of a settled chargeback was booked when it was charged back.
            .movesNoMoney("""
                    payments.chargeback_settled payments.sds_settlement_delayed payments.surcharge_fee_debited
                    billing_requests.* creditors.* customers.* exports.* instalment_schedules.* mandates.*
                    organisations.* outbound_payments.* payer_authorisations.* payment_account_transactions.* payouts.*
                    scheme_identifiers.* subscriptions.*""")
            .build();

    private final String orderKey;
    private final @Nullable EventApi lookUps;

    private GoCardlessAdapter(Section source, Origin origin) {
        super(source, new GoCardlessScheme(), TYPES);
        this.orderKey = orderKey(source);
        this.lookUps = source.has("api")
                ? new GoCardlessLookUps(new GoCardlessClient(source.section("api"), origin.mode()), orderKey)
                : null;
    }

    @Override
    public List<Event> identify(Request request) {
        try {
            Fields batch = Fields.parse(request.body());
            List<Fields> events = batch.list("events");
            if (events.isEmpty()
                    || events.size() > MOST_EVENTS
                    || !events.stream().allMatch(Fields::isObject)) {
                throw new UnreadableException("events is not a list of 1 to " + MOST_EVENTS + " objects");
            }
            return events.stream()
                    .map(event -> Identity.of(Json.bytes(event.copy()), GoCardlessAdapter::identity))
                    .toList();
        } catch (UnreadableException e) {
            return List.of(Event.unreadable(request.body(), requireNonNull(e.getMessage())));
        }
    }

    private static Identity identity(Fields event) {
        String type = Action.typeOf(event);
        Fields links = event.at("links");
        return new Identity(
                event.id("id"),
                type,
                links.soundId("payment"),
                null,
                Fingerprint.of(FINGERPRINT_VERSION, type, links.text("payment"), links.text("refund")));
    }

    @Override
    public List<Reading> read(byte[] body, Instant receivedAt) {
        Fields event = Fields.parse(body);
        Optional<Action> action = Action.of(event);
        if (action.isEmpty()) {
            return Statement.ignoredType();
        }
        if (lookUps == null) {
            return Statement.ignored(
                    "GoCardless's events have no amounts, and the source has no API key to look them up");
        }
        // Now rather than in the look-up, so that a flawed event is a case at once.
        action.get().resourceOf(event);
        return List.of(new Reading.Incomplete());
    }

    @Override
    public Optional<EventApi> events() {
        return Optional.ofNullable(lookUps);
    }

    @Override
    public Redaction redaction() {
        return GoCardlessRedaction.of(orderKey);
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        String what = switch (example) {
            case PAYMENT ->
                "\"resource_type\": \"payments\", \"action\": \"confirmed\", \"links\": {\"payment\": \"PM$payment\"}";
            case REFUND -> "\"resource_type\": \"refunds\", \"action\": \"paid\", \"links\": {\"refund\": \"RF$own\"}";
            case DISPUTE ->
                "\"resource_type\": \"payments\", \"action\": \"charged_back\", \"links\": {\"payment\": \"PM$payment\"}";
        };
        return new ExampleValues(example, label, now).fill("""
                {"events": [{"id": "EV$own", "created_at": "$time", %s, "details": {"origin": "gocardless"}, "metadata": {}}]}
                """.formatted(what));
    }
}
