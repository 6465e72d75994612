package dev.semel.forwarder;

import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.Cases;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Has events sent to their handlers again. Both methods belong in the caller's transaction. */
public final class Redelivery {
    private Redelivery() {}

    /** Queues records of the clean topic for the handlers that take them, and answers with how many were queued. */
    public static int enqueue(Sql sql, Handlers handlers, List<ConsumerRecord<byte[], byte[]>> cleanRecords) {
        Instant now = Instant.now();
        int queued = 0;
        for (Handler handler : handlers.all()) {
            HandlerQueue queue = HandlerQueue.of(sql, handlers, handler, now);
            List<Delivery> deliveries = Delivery.allFor(handler, queue, cleanRecords, now);
            if (!deliveries.isEmpty()) {
                queue.lock(sql);
                queued += queue.add(sql, deliveries, HandlerQueue.Known.GOES_AGAIN, now);
            }
        }
        return queued;
    }

    /** Queues an undelivered event again, with the whole of retry-for. Its case closes by itself on delivery. */
    public static void retry(Sql sql, Cases.Case found) {
        Delivery delivery = sql.first(
                        Delivery.SELECT + "WHERE event_id = ? AND case_id = ?",
                        Delivery.class,
                        found.eventId(),
                        found.id())
                .orElseThrow(
                        () -> new BadInputException(
                                "The case has no event that waits to be sent. For one that Kafka still holds, use semel replay --to-handler."));
        HandlerQueue queue = new HandlerQueue(delivery.handler(), found.account());
        queue.lock(sql);
        queue.add(sql, List.of(delivery), HandlerQueue.Known.GOES_AGAIN, Instant.now());
    }
}
