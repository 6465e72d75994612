package dev.semel.embedded;

import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.metadata.BrokerRegistration;

/**
 * Has the controller give up on the broker's last run, before the next one starts.
 *
 * <p>Otherwise the new broker takes up the old one's transactions, and is then fenced in its place. Kafka 4.4 takes a
 * partition without a leader for a deleted one (KAFKA-20734), so it would call a half-committed transaction complete
 * and leave it open on its other partitions.
 */
final class LastRun {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private LastRun() {}

    static void end(Path data) throws InterruptedException {
        try (KafkaNode controller = KafkaNode.controllerAlone(data)) {
            long start = System.nanoTime();
            while (!isOver(controller.metadata())) {
                if (System.nanoTime() - start > TIMEOUT.toNanos()) {
                    throw new EmbeddedException("Kafka's controller did not recover its state in " + data);
                }
                Thread.sleep(20);
            }
        }
    }

    private static boolean isOver(MetadataImage metadata) {
        BrokerRegistration broker = metadata.cluster().broker(KafkaSettings.NODE_ID);
        return !metadata.isEmpty() && (broker == null || broker.fenced());
    }
}
