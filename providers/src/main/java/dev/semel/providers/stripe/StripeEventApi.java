package dev.semel.providers.stripe;

import dev.semel.common.Json;
import dev.semel.common.LimitedBody;
import dev.semel.common.OutageException;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.core.Reading;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.api.EventArchive;
import dev.semel.providers.support.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stripe's list of past events, and the objects that thin events point to. */
final class StripeEventApi implements EventApi, EventArchive {
    /** The path comes from here and never from the event, so no event can choose what the API key is used for. */
    private static final Map<String, String> PATHS = Map.of(
            "payment_intent", "/v1/payment_intents/",
            "charge", "/v1/charges/",
            "refund", "/v1/refunds/",
            "dispute", "/v1/disputes/",
            "checkout.session", "/v1/checkout/sessions/");

    private static final Set<String> FINAL_STATUSES =
            Set.of("payment_intent.succeeded", "payment_intent.canceled", "refund.failed");

    private static final Set<Integer> NO_ACCESS = Set.of(401, 403, 404);

    private final StripeClient client;
    private final String orderKey;
    private final Optional<Duration> schedule;

    StripeEventApi(Section api, StripeClient client, String orderKey) {
        this.client = client;
        this.orderKey = orderKey;
        this.schedule = api.optional("backfill-every", Values::duration);
    }

    @Override
    public List<Reading> complete(byte[] body, Instant receivedAt) {
        Fields event = Fields.parse(body);
        Fields related = event.at("related_object");
        String kind = related.text("type");
        String path = PATHS.get(kind);
        if (path == null) {
            throw new UnreadableException("related_object.type is no object that Semel books");
        }
        // The context is a path of accounts, and ends with the one that owns the object.
        String account = event.optionalId("context")
                .map(context -> context.replaceFirst(".*/", ""))
                .filter(id -> id.matches("acct_\\w+"))
                .orElse(null);
        Endpoint.Response response = client.get(path + StripeClient.encode(related.id("id")), account, Map.of());
        if (kind.equals("checkout.session") && !response.body().has("payment_intent")) {
            return List.of(new Reading.Ignored("a checkout without a payment intent moves no money itself"));
        }
        Fields object = response.body();
        // An object in a final status has been so since the event that announced it, however late it is fetched.
        String reached = kind + "." + object.text("status");
        boolean isAsAnnounced =
                FINAL_STATUSES.contains(reached) && event.text("type").equals(StripeEventTypes.THIN + reached);
        Instant at = isAsAnnounced ? event.time("created").orElse(response.at()) : response.at();
        return List.of(StripeConnect.transferToSeller(object, account)
                .orElseGet(() -> new StripeLookUps(client, orderKey)
                        .read(object, isAsAnnounced ? reached : kind, account, at, null)
                        .reading()));
    }

    @Override
    public Optional<EventArchive> archive() {
        return Optional.of(this);
    }

    @Override
    public Duration reach() {
        return Duration.ofDays(30);
    }

    @Override
    public Optional<Duration> schedule() {
        return schedule;
    }

    @Override
    public Page page(@Nullable String subAccount, Instant since, Instant until, @Nullable String after) {
        try {
            return page(subAccount, since, until, after, 100);
        } catch (OutageException e) {
            if (!LimitedBody.caused(e)) {
                throw e;
            }
            // A hundred large events can pass the limit on a reply's size, and asking for them again would never end.
            return page(subAccount, since, until, after, 5);
        }
    }

    private Page page(@Nullable String subAccount, Instant since, Instant until, @Nullable String after, int size) {
        Map<String, Object> query = new HashMap<>(Map.of(
                "limit", size, "created[gte]", since.getEpochSecond(), "created[lt]", until.getEpochSecond() + 1));
        if (after != null) {
            query.put("starting_after", after);
        }
        Endpoint.Response response = client.ask("/v1/events", subAccount, query);
        if (subAccount != null && NO_ACCESS.contains(response.status())) {
            throw new NoAccess(
                    "Stripe does not let this key read %s: %s".formatted(subAccount, StripeClient.describe(response)));
        }
        Fields list = StripeClient.requireOk(response).body();
        if (list.flag("has_more").isEmpty()) {
            throw new OutageException("Stripe", "its list of events cannot be read");
        }
        List<Fields> listed = list.list("data");
        Optional<Fields> last = listed.isEmpty() ? Optional.empty() : Optional.of(listed.get(listed.size() - 1));
        return new Page(
                listed.stream()
                        .map(event -> StripeIdentity.of(Json.bytes(
                                subAccount == null ? event.copy() : event.copy().put("account", subAccount))))
                        .toList(),
                last.flatMap(event -> event.unixTime("created")).orElse(null),
                last.filter(event -> list.flag("has_more").orElse(false))
                        .map(event -> event.id("id"))
                        .orElse(null));
    }
}
