package dev.semel.console;

import dev.semel.common.OutageException;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.payloads.PayloadReader;
import dev.semel.topics.Cluster;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** An event's body for a page: {@code masked} if it can be shown, and otherwise why not. */
public record Payload(@Nullable String masked, String note) {
    static Payload fetch(Cluster cluster, @Nullable String place, ProviderKey event) {
        if (place == null) {
            return new Payload(null, "It did not come through Kafka, so it has no payload.");
        }
        try (PayloadReader payloads = new PayloadReader(cluster)) {
            return payloads.at(place, event)
                    .map(record -> Masking.of(record.value())
                            .map(json -> new Payload(
                                    json, "Personal data, card data and unlisted fields show as " + Masking.HIDDEN))
                            .orElseGet(() -> new Payload(
                                    null,
                                    "The payload is not JSON, so it cannot be masked and is not shown. It is at "
                                            + place + ".")))
                    .orElseGet(() -> new Payload(null, "Kafka no longer holds the payload."));
        } catch (OutageException | KafkaException e) {
            return new Payload(null, "Kafka is not answering, so the payload cannot be shown now.");
        }
    }
}
