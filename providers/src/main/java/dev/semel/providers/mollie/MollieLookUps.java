package dev.semel.providers.mollie;

import dev.semel.config.Mode;
import dev.semel.core.Reading;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.support.Allowance;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.RecentlyUsed;
import dev.semel.providers.support.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Asks Mollie for what a webhook only names, with one call for each webhook. */
final class MollieLookUps implements EventApi {
    private static final int SUSPICIOUS_STREAK = 10;
    private static final int PAYMENTS_REMEMBERED = 10_000;

    /** A payment's content, and when the first webhook came that found it so. */
    private record Sighting(String digest, Instant receivedAt) {}

    private final RecentlyUsed<String, Sighting> lastSeen = new RecentlyUsed<>(PAYMENTS_REMEMBERED);
    private final MollieClient client;
    private final Mode mode;
    private final String orderKey;
    private final AtomicLong unknownInARow = new AtomicLong();
    private final Allowance casesOnUnknown = new Allowance(1, Duration.ofDays(1));

    MollieLookUps(MollieClient client, Mode mode, String orderKey) {
        this.client = client;
        this.mode = mode;
        this.orderKey = orderKey;
    }

    @Override
    public List<Reading> complete(byte[] body, Instant receivedAt) {
        Optional<ClassicWebhook> classic = ClassicWebhook.ofStored(body);
        if (classic.isPresent()) {
            return wholePayment(classic.get().id(), receivedAt);
        }
        MollieEvent event = MollieEvent.of(Fields.parse(body));
        Fields entity = entityOf(event)
                .orElseThrow(() -> new UnreadableException(
                        "Mollie has no such " + event.resource() + " for the source's API key"));
        return inOwnMode(entity, () -> MollieFacts.ofEvent(event, entity, orderKey, receivedAt));
    }

    private List<Reading> wholePayment(String id, Instant receivedAt) {
        Optional<Endpoint.Response> found = client.find("/payments", id, "embed=captures,refunds,chargebacks");
        if (found.isEmpty()) {
            return unknownPayment(receivedAt);
        }
        unknownInARow.set(0);
        Fields payment = found.get().body();
        Sighting sighting = new Sighting(payment.digest(), receivedAt);
        // Otherwise a shopper who repeats their own payment's ID could pile up its facts. The first webhook itself
        // passes again, because its booking may have failed.
        if (lastSeen.get(id)
                .filter(last -> last.digest().equals(sighting.digest())
                        && last.receivedAt().isBefore(receivedAt))
                .isPresent()) {
            return Statement.ignored("the payment is as an earlier webhook found it");
        }
        lastSeen.put(id, sighting);
        return inOwnMode(
                payment,
                () -> MollieFacts.ofWholePayment(payment, orderKey, found.get().at()));
    }

    /** A stranger must not be able to fill the queue of cases, and the key of the wrong profile must not go unnoticed. */
    private List<Reading> unknownPayment(Instant receivedAt) {
        return unknownInARow.incrementAndGet() >= SUSPICIOUS_STREAK && casesOnUnknown.take(receivedAt)
                ? List.of(new Reading.Unreadable(
                        "Mollie knows none of the payments that the last %d classic webhooks named. Either a stranger sent them, or the source's API key is another profile's; if so, mend it and replay the source"
                                .formatted(SUSPICIOUS_STREAK),
                        true))
                : Statement.ignored("Mollie has no such payment for the source's API key");
    }

    private Optional<Fields> entityOf(MollieEvent event) {
        if (event.resource().equals("payment")) {
            return client.find("/payments", event.entityId(), "").map(Endpoint.Response::body);
        }
        if (client.hasAccessToken()) {
            return client.find("/events", event.id(), "")
                    .map(found -> found.body().at("_embedded").at("entity"));
        }
        if (event.resource().equals("capture")) {
            throw new UnreadableException(
                    "an API key cannot find a capture by its ID. Have Mollie send full payloads, or give the source an access token");
        }
        return client.findListed(event.resource() + "s", event.entityId());
    }

    private List<Reading> inOwnMode(Fields entity, Supplier<List<Reading>> readings) {
        Mode stated = MollieFacts.modeOf(entity);
        return stated == null || stated == mode
                ? readings.get()
                : Statement.ignored("a %s event at a %s source".formatted(stated, mode));
    }
}
