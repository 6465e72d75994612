package dev.semel.console.view;

import dev.semel.common.OutageException;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.payloads.PayloadReader;
import dev.semel.providers.PayloadMasking;
import dev.semel.topics.Cluster;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** An event's body for a page: {@code masked} if it can be shown, and otherwise why not. */
public record PayloadView(@Nullable String masked, String note) {
    /** Gets payloads for one operator. */
    public interface Viewer {
        PayloadView of(@Nullable String place, ProviderKey event);
    }

    public static PayloadView fetch(Cluster cluster, @Nullable String place, ProviderKey event) {
        if (place == null) {
            return new PayloadView(null, "It did not come through Kafka, so it has no payload.");
        }
        try (PayloadReader payloads = new PayloadReader(cluster)) {
            var record = payloads.at(place, event);
            if (record.isEmpty()) {
                return new PayloadView(null, "Kafka no longer holds the payload.");
            }
            String masked = PayloadMasking.of(record.get().value()).orElse(null);
            return new PayloadView(
                    masked,
                    masked != null
                            ? "Personal data, card data and unlisted fields show as " + PayloadMasking.HIDDEN
                            : "The payload is not JSON, so it cannot be masked and is not shown. It is at " + place
                                    + ".");
        } catch (OutageException | KafkaException e) {
            return new PayloadView(null, "Kafka is not answering, so the payload cannot be shown now.");
        }
    }
}
