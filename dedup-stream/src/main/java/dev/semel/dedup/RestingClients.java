package dev.semel.dedup;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Kafka Streams commits only between polls, so its polls must be short while events flow. These clients make them long
 * once none has come for a while. A poll still ends with the first event.
 */
final class RestingClients extends DefaultKafkaClientSupplier {
    private static final Duration QUIET_AFTER = Duration.ofSeconds(10);
    private static final Duration LONG_POLL = Duration.ofSeconds(2);

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            private long fedAt = System.nanoTime();

            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                boolean rests =
                        !timeout.isZero() && System.nanoTime() - fedAt > QUIET_AFTER.toNanos() && paused().isEmpty();
                ConsumerRecords<byte[], byte[]> records = super.poll(rests ? LONG_POLL : timeout);
                if (!records.isEmpty()) {
                    fedAt = System.nanoTime();
                }
                return records;
            }
        };
    }
}
