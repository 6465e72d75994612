package dev.semel.forwarder;

import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.Cases;
import dev.semel.topics.Topics;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Has events sent to their handlers again. Each method belongs in the caller's transaction. */
public record Redelivery(Handlers handlers, Topics topics, Clock clock) {
    /**
     * Queues records of one topic for the handlers that take them, and answers with how many were queued.
     *
     * @param only the name of the one handler that is meant, or null for all
     */
    public int enqueue(Sql sql, String topic, List<ConsumerRecord<byte[], byte[]>> records, @Nullable String only) {
        Instant now = clock.instant();
        int queued = 0;
        for (Handler handler : readers(topic, only)) {
            HandlerQueue queue = HandlerQueue.of(sql, handlers, handler, now);
            List<Delivery> deliveries = Delivery.allFor(sql, handler, queue, records, now);
            if (deliveries.isEmpty()) {
                continue;
            }
            queue.lock(sql);
            Consumer<List<Delivery>> adding = topic.equals(topics.raw())
                    ? part -> queue.addByReceipt(
                            sql, part.stream().map(Delivery::unplaced).toList(), now)
                    : part -> queue.add(sql, part, HandlerQueue.Known.GOES_AGAIN, now);
            List<Delivery> added = EventFailure.queueAround(sql, queue, deliveries, adding, now);
            Cases.closeByItself(
                    sql,
                    added.stream().map(UndeliveredCases::notQueuedId).toList(),
                    "The event was queued by a replay",
                    now);
            queued += added.size();
        }
        return queued;
    }

    private List<Handler> readers(String topic, @Nullable String only) {
        List<Handler> readers = handlers.reading(topic, topics);
        if (only == null) {
            if (readers.isEmpty() && topic.equals(topics.changes())) {
                throw new BadInputException("No merchant has webhooks, so no handler takes payment changes");
            }
            return readers;
        }
        Handler named = handlers.named(only);
        if (!readers.contains(named)) {
            throw new BadInputException(
                    named.isWebhook()
                            ? only + " takes payment changes. Replay from changes"
                            : only + " takes the provider's events. Replay from clean or raw");
        }
        return List.of(named);
    }

    /** Queues the events of an undelivered_event case again, with the whole of retry-for. The case closes by itself. */
    public void retry(Sql sql, Cases.Case found) {
        Instant now = clock.instant();
        if (found.evidence() instanceof CaseEvidence.LostOffsets) {
            handlersOf(found)
                    .forEach(handler -> new LostEvents(handler, locked(sql, handler)).retry(sql, found.id(), now));
        } else if (found.evidence() instanceof CaseEvidence.ReceivedEvent event) {
            queueRefused(sql, found, event, now);
        } else {
            Delivery delivery = sql.first(
                            Delivery.SELECT + "WHERE event_id = ? AND case_id = ?",
                            Delivery.class,
                            found.eventId(),
                            found.id())
                    .orElseThrow(Redelivery::nothingToSend);
            HandlerQueue queue = new HandlerQueue(delivery.handler(), found.account());
            queue.lock(sql);
            queue.add(sql, List.of(delivery), HandlerQueue.Known.GOES_AGAIN, now);
        }
    }

    /** Those of an account's events that a handler waits for and that Kafka has lost, so that a backfill fetches them. */
    public Set<String> lostAmong(Sql sql, String account, Collection<String> eventIds) {
        return Set.copyOf(sql.list("""
                SELECT event_id FROM deliveries JOIN handlers ON id = handler
                WHERE event_id = ANY(?) AND account = ? AND partition < 0 AND state IN ('WAITING', 'FAILED')
                """, String.class, eventIds, account));
    }

    /** For an event that the queue had refused. */
    private void queueRefused(Sql sql, Cases.Case found, CaseEvidence.ReceivedEvent event, Instant now) {
        String eventId = Optional.ofNullable(found.eventId()).orElseThrow(Redelivery::nothingToSend);
        String lane = sql.first("SELECT provider_id FROM payments WHERE id = ?", String.class, found.paymentId())
                .orElse(eventId);
        for (Handler handler : handlersOf(found)) {
            HandlerQueue queue = locked(sql, handler);
            Delivery again = Delivery.unplaced(queue, eventId, event.type(), lane, event.receivedAt(), now)
                    .with(new Delivery.Standing(Delivery.State.WAITING, null, 0, null, found.id()));
            if (UndeliveredCases.notQueuedId(again).equals(found.id())) {
                List<EventFailure> failed =
                        EventFailure.among(sql, List.of(again), part -> queue.addByReceipt(sql, part, now));
                if (!failed.isEmpty()) {
                    throw new BadInputException(
                            "The event still cannot be queued: " + failed.get(0).cause());
                }
                return;
            }
        }
        throw nothingToSend();
    }

    private List<Handler> handlersOf(Cases.Case found) {
        List<Handler> own = handlers.all().stream()
                .filter(handler -> handler.account().equals(found.account()))
                .toList();
        if (own.isEmpty()) {
            throw new BadInputException(
                    "The source's forward setting, or the webhook, was removed. Put it back, or resolve the case.");
        }
        return own;
    }

    private HandlerQueue locked(Sql sql, Handler handler) {
        HandlerQueue queue = HandlerQueue.of(sql, handlers, handler, clock.instant());
        queue.lock(sql);
        return queue;
    }

    private static BadInputException nothingToSend() {
        return new BadInputException(
                "The case has no event that waits to be sent. For one that Kafka still holds, use semel replay --to-handler.");
    }
}
