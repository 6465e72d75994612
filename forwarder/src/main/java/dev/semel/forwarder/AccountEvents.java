package dev.semel.forwarder;

import static java.util.Objects.requireNonNullElse;

import dev.semel.database.Sql;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A provider's events, from the clean topic. It goes by account: of two sources that receive one event, only the first is
 * named there.
 *
 * @param types event types, each exact or ending in a star; empty for all
 */
record AccountEvents(String account, List<String> types) implements Subscription {

    @Override
    public String topic(Topics topics) {
        return topics.clean();
    }

    @Override
    public Function<ConsumerRecord<byte[], byte[]>, Optional<Item>> reader(Sql sql) {
        return record -> own(record)
                .filter(event -> takesType(event.type()))
                .map(event ->
                        new Item(event.eventId(), event.type(), requireNonNullElse(event.subject(), event.eventId())));
    }

    @Override
    public Optional<String> idOf(ConsumerRecord<byte[], byte[]> record) {
        return own(record).map(Envelope::eventId);
    }

    private Optional<Envelope> own(ConsumerRecord<byte[], byte[]> record) {
        return Optional.of(Envelope.of(record)).filter(event -> event.account().equals(account));
    }

    /** A body without an ID never reaches a handler. */
    @Override
    public String booked() {
        return """
                SELECT e.event_id, e.type, coalesce(p.provider_id, e.event_id) AS lane, e.received_at
                FROM events e LEFT JOIN payments p ON p.id = e.payment_id
                WHERE e.account = h.account AND e.origin = 'WEBHOOK' AND e.type <> 'unreadable'
                """;
    }

    @Override
    public boolean takesType(String eventType) {
        return types.isEmpty() || types.stream().anyMatch(type -> Envelope.typeMatches(type, eventType));
    }
}
