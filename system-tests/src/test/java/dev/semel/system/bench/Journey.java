package dev.semel.system.bench;

import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.ledger.position.Position;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** The milliseconds from each event's receipt until it can be read on the clean topic, and until the ledger has committed it. */
record Journey(List<Long> toClean, List<Long> toLedger) {
    private static final Duration LOOK_EVERY = Duration.ofMillis(5);

    private record Seen(long offset, long receivedAt) {}

    /** Watches from outside while the traffic runs. It must end with everything booked. */
    static Journey of(Cluster cluster, Database database, Runnable traffic) {
        Journey journey = new Journey(new ArrayList<>(), new ArrayList<>());
        try (Admin admin = cluster.admin();
                KafkaConsumer<byte[], byte[]> clean = cluster.consumer(Map.of("max.poll.records", 100_000))) {
            List<TopicPartition> partitions =
                    AdminCalls.partitions(admin, cluster.topics().clean());
            clean.assign(partitions);
            clean.endOffsets(partitions).forEach(clean::seek);
            Map<TopicPartition, Deque<Seen>> unbooked = new HashMap<>();
            partitions.forEach(partition -> unbooked.put(partition, new ArrayDeque<>()));
            CompletableFuture<Void> sending =
                    CompletableFuture.runAsync(traffic, work -> Threads.start("traffic", work));
            while (!sending.isDone()) {
                clean.poll(LOOK_EVERY).forEach(record -> {
                    journey.toClean.add(System.currentTimeMillis() - record.timestamp());
                    unbooked.get(new TopicPartition(record.topic(), record.partition()))
                            .add(new Seen(record.offset(), record.timestamp()));
                });
                for (Position position : database.transaction(Position::all)) {
                    Deque<Seen> waiting = unbooked.get(new TopicPartition(position.topic(), position.partition()));
                    while (waiting != null
                            && !waiting.isEmpty()
                            && waiting.peek().offset() < position.nextOffset()) {
                        journey.toLedger.add(
                                System.currentTimeMillis() - waiting.remove().receivedAt());
                    }
                }
            }
            sending.join();
        }
        return journey;
    }

    static double quantile(List<Long> millis, double quantile) {
        return millis.stream().sorted().toList().get((int) (quantile * (millis.size() - 1)));
    }
}
