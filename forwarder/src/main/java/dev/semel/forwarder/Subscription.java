package dev.semel.forwarder;

import dev.semel.database.Sql;
import dev.semel.topics.Topics;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a handler is sent. */
sealed interface Subscription permits AccountEvents, MerchantChanges {

    /** One record that the handler takes. {@code lane} is its payment. */
    record Item(String id, String type, String lane) {}

    /** Its name in the handler's row and in cases. A handler that is renamed keeps the queue of this name. */
    String account();

    String topic(Topics topics);

    /** Tells, within the caller's transaction, which records the handler takes. */
    Function<ConsumerRecord<byte[], byte[]>, Optional<Item>> reader(Sql sql);

    /** The ID under which a record would be queued. Empty if that ID could also be another's. */
    Optional<String> idOf(ConsumerRecord<byte[], byte[]> record);

    /**
     * A query for what the ledger knows that the handler was due, as {@code event_id}, {@code type}, {@code lane} and
     * {@code received_at}. It may use the handler's row as {@code h}.
     */
    String booked();

    default boolean takesType(String type) {
        return true;
    }
}
