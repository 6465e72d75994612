package dev.semel.providers.mollie;

import dev.semel.common.Json;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.core.Reading;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Origin;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.adapter.AbstractAdapter;
import dev.semel.providers.adapter.EventTypes;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.signature.Verifier;
import dev.semel.providers.support.Allowance;
import dev.semel.providers.support.ExampleValues;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import dev.semel.providers.support.Statement;
import dev.semel.providers.support.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public final class MollieAdapter extends AbstractAdapter {
    private static final Scheme SCHEME = new MollieScheme();

    public static final Provider PROVIDER = new Provider(
            "mollie",
            MollieAdapter::new,
            url -> SCHEME,
            "the webhook's signing secret",
            List.of("live_", "test_", "access_", "hook_"));

    private static final String CLASSIC_LIMIT = "classic-per-minute";
    private static final int USUAL_CLASSIC_LIMIT = 300;

    // A payment link's or an invoice's money is a payment, which has events of its own.
    private static final EventTypes TYPES = EventTypes.builder()
            .booked(ClassicWebhook.TYPE)
            .booked("""
                    payment.authorized payment.canceled payment.expired payment.failed payment.paid payment.pending
                    capture.failed capture.succeeded chargeback.received chargeback.reversed
                    refund.canceled refund.failed refund.pending refund.processing refund.queued refund.refunded""")
            .movesNoMoney("balance-transaction.* business-account-transfer.* payment-link.* payout.* sales-invoice.*")
            .build();

    private final String orderKey;
    private final @Nullable EventApi lookUps;

    /** Null where the source takes no classic webhooks. */
    private final @Nullable Allowance classics;

    private MollieAdapter(Section source, Origin origin) {
        super(
                source.has("api") && !source.has("secrets")
                        ? Verifier.withoutSecrets(source, SCHEME)
                        : new Verifier(source, SCHEME),
                TYPES);
        this.orderKey = orderKey(source);
        this.lookUps = source.has("api")
                ? new MollieLookUps(new MollieClient(source.section("api"), origin.mode()), origin.mode(), orderKey)
                : null;
        int limit = source.optional(CLASSIC_LIMIT, Values.integer(0, 60_000))
                .orElse(lookUps == null ? 0 : USUAL_CLASSIC_LIMIT);
        if (limit > 0 && lookUps == null) {
            source.report(CLASSIC_LIMIT, "needs api, because a classic webhook only names a payment to ask Mollie for");
        }
        if (limit == 0 && lookUps != null && !source.has("secrets")) {
            source.report(CLASSIC_LIMIT, "is 0 and the source has no secrets, so it could take no webhook");
        }
        this.classics = limit == 0 ? null : new Allowance(limit, Duration.ofMinutes(1));
    }

    @Override
    public Admission admit(Request request, Instant now) {
        Optional<ClassicWebhook> classic =
                request.header(MollieScheme.HEADER) == null ? ClassicWebhook.ofForm(request.body()) : Optional.empty();
        return classic.isEmpty()
                ? super.admit(request, now)
                : verifier().behindBasicAuth(request, () -> admitClassic(classic.get(), now));
    }

    private Admission admitClassic(ClassicWebhook webhook, Instant now) {
        if (classics == null) {
            return new Admission.Refused(
                    Refusal.MISSING_SIGNATURE,
                    lookUps == null
                            ? "it is a classic webhook, and the source has no api to ask Mollie with"
                            : "it is a classic webhook, and the source's " + CLASSIC_LIMIT + " is 0");
        }
        return classics.take(now)
                ? new Admission.Unsigned(List.of(webhook.toEvent()))
                : new Admission.Refused(
                        Refusal.TOO_MANY_UNSIGNED,
                        "more classic webhooks came than the source's " + CLASSIC_LIMIT + " allows");
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(ClassicWebhook.ofForm(request.body())
                .map(ClassicWebhook::toEvent)
                .orElseGet(() ->
                        Identity.of(request.body(), body -> MollieEvent.of(body).identity())));
    }

    @Override
    public List<Reading> read(byte[] body, Instant receivedAt) {
        Optional<ClassicWebhook> classic = ClassicWebhook.ofStored(body);
        if (classic.isPresent()) {
            return classic.get().namesPayment()
                    ? lookUp()
                    : Statement.ignored("a classic webhook that names no payment");
        }
        MollieEvent event = MollieEvent.of(Fields.parse(body));
        if (!MollieFacts.RESOURCES.contains(event.resource()) || !TYPES.knows(event.type())) {
            return Statement.ignoredType();
        }
        if (event.carriesEntity()) {
            return MollieFacts.ofEvent(event, event.entity(), orderKey, receivedAt);
        }
        Texts.id(event.entityId(), "entityId");
        return lookUp();
    }

    private List<Reading> lookUp() {
        if (lookUps == null) {
            throw new UnreadableException("the event carries no amounts, and the source has no api to ask Mollie with");
        }
        return List.of(new Reading.Incomplete());
    }

    @Override
    public Optional<EventApi> events() {
        return Optional.ofNullable(lookUps);
    }

    /** A classic webhook needs no secret. */
    @Override
    public Request sign(byte[] body, Instant now) {
        return ClassicWebhook.ofStored(body)
                .or(() -> ClassicWebhook.ofForm(body))
                .map(webhook -> verifier().withBasicAuth(webhook.toRequest()))
                .orElseGet(() -> super.sign(body, now));
    }

    @Override
    public Redaction redaction() {
        return MollieRedaction.of(orderKey);
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        String event = """
                {"resource": "event", "id": "event_$own", "type": "%s", "entityId": "%s", "createdAt": "$time",
                 "_embedded": {"entity": {"resource": "%s", "id": "%2$s", "mode": "test", "createdAt": "$time",
                  "amount": {"currency": "USD", "value": "$decimal"}, %s}}}""";
        return new ExampleValues(example, label, now)
                .fill(
                        switch (example) {
                            case PAYMENT ->
                                event.formatted(
                                        "payment.paid", "tr_$payment", "payment", """
                    "status": "paid", "paidAt": "$time", "metadata": {%s: $label}""".formatted(Json.text(orderKey)));
                            case REFUND ->
                                event.formatted(
                                        "refund.refunded",
                                        "re_$own",
                                        "refund",
                                        "\"status\": \"refunded\", \"paymentId\": \"tr_$payment\"");
                            case DISPUTE ->
                                event.formatted(
                                        "chargeback.received",
                                        "chb_$own",
                                        "chargeback",
                                        "\"paymentId\": \"tr_$payment\"");
                        });
    }
}
