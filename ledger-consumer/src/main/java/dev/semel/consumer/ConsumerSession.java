package dev.semel.consumer;

import dev.semel.common.Activity;
import dev.semel.database.Database;
import dev.semel.ledger.booking.BookingLanes;
import dev.semel.ledger.position.Position;
import dev.semel.ledger.position.PositionTracker;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** One Kafka consumer. After any failure it is closed, and a new one starts from the positions in the database. */
final class ConsumerSession implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration QUIET_POLL = Duration.ofSeconds(2);
    private static final Duration IDLE_CHECK = Duration.ofSeconds(2);
    private static final Duration QUIET_CHECK = Duration.ofSeconds(10);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Admin admin;
    private final Database database;
    private final BatchWriter writer;
    private final PositionTracker tracker;
    private final TopicPartition first;
    private final Cluster cluster;
    private final int generation;
    private boolean joined;
    private boolean isGroupChecked;
    private long checkedAt = System.nanoTime();

    ConsumerSession(Cluster cluster, String instance, Database database, BatchWriter writer) {
        this.cluster = cluster;
        this.generation = cluster.generation();
        Topics topics = cluster.topics();
        this.consumer = cluster.consumer(Map.of(
                "group.id",
                topics.ledgerGroup(),
                "group.instance.id",
                instance,
                "session.timeout.ms",
                10_000,
                "heartbeat.interval.ms",
                3_000,
                // Records are sent as soon as there are any, so a longer wait only saves empty answers.
                "fetch.max.wait.ms",
                3_000,
                // Also how often the heartbeat's thread wakes.
                "retry.backoff.ms",
                400,
                "max.poll.records",
                5_000,
                "max.partition.fetch.bytes",
                3 << 20,
                "fetch.max.bytes",
                16 << 20));
        this.first = new TopicPartition(topics.clean(), 0);
        this.admin = cluster.admin();
        this.database = database;
        this.writer = writer;
        this.tracker = new PositionTracker(consumer, admin, database);
        consumer.subscribe(List.of(topics.clean(), topics.repeats()), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                tracker.release(partitions);
            }

            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                tracker.take(partitions);
                joined = true;
            }
        });
    }

    /** Books what has arrived. False until it has joined its group. */
    boolean step() {
        cluster.requireGeneration(generation);
        ConsumerRecords<byte[], byte[]> polled;
        try {
            polled = consumer.poll(Activity.OF_PROCESS.isQuiet() ? QUIET_POLL : POLL);
        } catch (OffsetOutOfRangeException e) {
            throw PositionTracker.lost(e.partitions().iterator().next(), "Kafka no longer holds that offset");
        }
        List<ConsumerRecord<byte[], byte[]>> records = tracker.unread(polled);
        List<PositionTracker.Move> moves = tracker.moves(polled);
        if (moves.isEmpty()) {
            checkWhileIdle();
        } else {
            Activity.OF_PROCESS.note();
            if (write(records, moves)) {
                tracker.moved(moves);
            } else {
                retake();
            }
        }
        if (joined && !isGroupChecked) {
            isGroupChecked = true;
            rebalanceIfPartitionsAreUnassigned();
        }
        return joined;
    }

    /** A member that rejoins under its old name gets its old partitions, even if the topics have gained some since. */
    private void rebalanceIfPartitionsAreUnassigned() {
        Topics topics = cluster.topics();
        int existing = AdminCalls.partitions(admin, topics.clean()).size()
                + AdminCalls.partitions(admin, topics.repeats()).size();
        int assigned =
                AdminCalls.answer(admin.describeConsumerGroups(List.of(topics.ledgerGroup()))
                                .all())
                        .values()
                        .stream()
                        .flatMap(group -> group.members().stream())
                        .mapToInt(
                                member -> member.assignment().topicPartitions().size())
                        .sum();
        if (assigned < existing) {
            consumer.enforceRebalance("Some partitions have no reader");
        }
    }

    /** A partition's records and its position stay in one transaction. */
    private boolean write(List<ConsumerRecord<byte[], byte[]>> records, List<PositionTracker.Move> moves) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> byPartition = records.stream()
                .collect(Collectors.groupingBy(record -> new TopicPartition(record.topic(), record.partition())));
        Function<PositionTracker.Move, List<ConsumerRecord<byte[], byte[]>>> passed =
                move -> byPartition.getOrDefault(move.partition(), List.of());
        return !BookingLanes.run(
                        moves,
                        move -> passed.apply(move).size(),
                        lane -> writer.write(
                                lane.stream().map(passed).flatMap(List::stream).toList(), lane))
                .contains(false);
    }

    Map<TopicPartition, Long> positions() {
        return tracker.nextOffsets();
    }

    /** The instance that has partition 0 is the leader: it alone publishes the outbox. */
    boolean leads() {
        return consumer.assignment().contains(first);
    }

    /** Notices an outage, or a database restored from a backup, without waiting for the next event. */
    private void checkWhileIdle() {
        if (System.nanoTime() - checkedAt > (Activity.OF_PROCESS.isQuiet() ? QUIET_CHECK : IDLE_CHECK).toNanos()) {
            checkedAt = System.nanoTime();
            if (!tracker.agreesWith(database.transaction(Position::all))) {
                retake();
            }
        }
    }

    private void retake() {
        tracker.release(consumer.assignment());
        tracker.take(consumer.assignment());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        // It has no offsets to commit and no group to leave, so it would only wait for its last fetch.
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ofMillis(200)));
    }
}
