package dev.semel.providers.paypal;

import dev.semel.common.OutageException;
import dev.semel.core.Reading;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.support.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A signature covers only a CRC32 of the body, which anyone can match. So PayPal's own copy of the event is booked. */
record PayPalReadBack(PayPalClient client, PayPalFacts facts) implements EventApi {
    /** An event can be delivered before the API lists it. */
    private static final Duration LISTING_LAG = Duration.ofMinutes(10);

    @Override
    public List<Reading> complete(byte[] body, Instant receivedAt) {
        PayPalEvent delivered = PayPalEvent.of(Fields.parse(body));
        PayPalEvent own = client.event(delivered.id())
                .map(PayPalEvent::of)
                .orElseThrow(
                        () -> Instant.now().isBefore(receivedAt.plus(LISTING_LAG))
                                ? new OutageException(PayPalClient.NAME, "it does not list the event yet")
                                : new UnreadableException(
                                        "PayPal has no such event for the source's app. It is forged or simulated, or the API key is another app's"));
        List<Reading> readings = facts.read(own, receivedAt);
        if (!own.identity().meaning().conflictsWith(delivered.identity().meaning())) {
            return readings;
        }
        Reading altered = new Reading.Unreadable(
                "the delivered event differs from PayPal's own copy, so it may have been altered. Only PayPal's copy is booked",
                true);
        return Stream.concat(Stream.of(altered), readings.stream()).toList();
    }
}
