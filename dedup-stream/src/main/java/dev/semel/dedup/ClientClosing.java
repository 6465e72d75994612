package dev.semel.dedup;

import dev.semel.common.Threads;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.ThreadMetadata;

/** Closes a Kafka Streams client so that another can have its state folder. */
final class ClientClosing {
    private static final int MOST_INTERRUPTS = 40;
    private static final Duration BETWEEN_INTERRUPTS = Duration.ofMillis(500);

    private ClientClosing() {}

    static void close(KafkaStreams streams, Duration patience) {
        Set<String> names = streams.metadataForLocalThreads().stream()
                .map(ThreadMetadata::threadName)
                .collect(Collectors.toSet());
        if (!streams.close(CloseOptions.timeout(patience)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP))) {
            Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> names.contains(thread.getName()))
                    .forEach(ClientClosing::end);
        }
    }

    /**
     * A thread whose transaction was open when its cluster went waits to commit it, to abort it and to close its producer,
     * and holds the folder's lock meanwhile. Each interrupt ends one wait. Nothing of that transaction is ever read.
     */
    static void end(Thread thread) {
        for (int sent = 0; sent < MOST_INTERRUPTS && thread.isAlive(); sent++) {
            thread.interrupt();
            Threads.join(thread, BETWEEN_INTERRUPTS);
        }
    }
}
