package dev.semel.topics;

import dev.semel.common.OutageException;
import dev.semel.common.StageProgress;
import dev.semel.common.StallTimer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Tells whether a reader moves, from its positions and its partitions' ends. One stuck partition is a stall. */
public final class PartitionProgress {
    /** The deadline of each call to Kafka in a check of progress. */
    public static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** A reader works a backlog off partition by partition, so while one this long moves, the others may wait their turn. */
    private static final long LONG_BACKLOG = 1_000;

    private static final Duration LONGEST_TURN = Duration.ofMinutes(5);
    private static final int MOST_NAMED = 4;
    /** In bytes. Kafka sends a batch whole, however little is asked for. */
    private static final int ONE_BATCH = 1;

    /** Finds when the first event of each range was received. A range that holds only transaction markers is left out. */
    interface FirstEvents {
        Map<TopicPartition, Instant> between(Map<TopicPartition, Long> from, Map<TopicPartition, Long> until);
    }

    private record Look(
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> until,
            Map<TopicPartition, Instant> first,
            long at) {
        boolean foundNothing(TopicPartition partition, long position, long end) {
            return !first.containsKey(partition)
                    && from.getOrDefault(partition, -1L) == position
                    && until.getOrDefault(partition, -1L) == end;
        }
    }

    private final FirstEvents events;
    private final Clock clock;
    private final LongSupplier nanoTime;
    private final StallTimer<TopicPartition> timer;
    private Map<TopicPartition, Long> longBacklogs = Map.of();
    private long busyAt;
    private volatile Look look;

    public PartitionProgress(Cluster cluster, Clock clock, LongSupplier nanoTime) {
        this((from, until) -> firstEvents(cluster, from, until), clock, nanoTime);
    }

    PartitionProgress(FirstEvents events, Clock clock, LongSupplier nanoTime) {
        this.events = events;
        this.clock = clock;
        this.nanoTime = nanoTime;
        this.timer = new StallTimer<>(nanoTime);
        this.busyAt = nanoTime.getAsLong() - StallTimer.LIMIT.toNanos();
        this.look = new Look(Map.of(), Map.of(), Map.of(), busyAt);
    }

    /** Judges the partitions in {@code ends}. One that has no position yet is read from its start. */
    public StageProgress observe(Map<TopicPartition, Long> positions, Map<TopicPartition, Long> ends) {
        Map<TopicPartition, Long> behind = new HashMap<>();
        ends.forEach((partition, end) -> {
            if (positions.getOrDefault(partition, 0L) < end) {
                behind.put(partition, positions.getOrDefault(partition, 0L));
            }
        });
        Look seen = lookAt(behind, ends);
        behind.entrySet()
                .removeIf(at -> seen.foundNothing(at.getKey(), at.getValue(), ends.getOrDefault(at.getKey(), 0L)));
        Map<TopicPartition, Duration> stalled = timer.observe(behind);
        Duration limit = isBusy(positions, ends) ? LONGEST_TURN : StallTimer.LIMIT;
        stalled.values().removeIf(still -> still.compareTo(limit) < 0);
        Duration still =
                stalled.values().stream().max(Comparator.naturalOrder()).orElse(Duration.ZERO);
        Duration age = behind.keySet().stream()
                .flatMap(partition -> Stream.ofNullable(seen.first().get(partition)))
                .min(Comparator.naturalOrder())
                .map(received -> Collections.max(List.of(still, Duration.between(received, clock.instant()))))
                .orElse(null);
        return new StageProgress(
                AdminCalls.lag(ends, positions), age, stalled.isEmpty() ? null : describe(stalled.keySet(), still));
    }

    /** Reading records costs more than asking for offsets, so a recent look is used again. */
    private Look lookAt(Map<TopicPartition, Long> behind, Map<TopicPartition, Long> ends) {
        long now = nanoTime.getAsLong();
        if (!behind.isEmpty() && now - look.at() >= StallTimer.PERIOD.toNanos()) {
            try {
                look = new Look(Map.copyOf(behind), Map.copyOf(ends), events.between(behind, ends), now);
            } catch (OutageException | KafkaException e) {
                // The age is then unknown, and every partition that is behind counts as waiting.
                look = new Look(Map.of(), Map.of(), Map.of(), now);
            }
        }
        return look;
    }

    private synchronized boolean isBusy(Map<TopicPartition, Long> positions, Map<TopicPartition, Long> ends) {
        long now = nanoTime.getAsLong();
        if (longBacklogs.entrySet().stream()
                .anyMatch(was -> positions.getOrDefault(was.getKey(), 0L) > was.getValue())) {
            busyAt = now;
        }
        longBacklogs = ends.entrySet().stream()
                .filter(end -> end.getValue() - positions.getOrDefault(end.getKey(), 0L) >= LONG_BACKLOG)
                .collect(Collectors.toMap(Map.Entry::getKey, end -> positions.getOrDefault(end.getKey(), 0L)));
        return now - busyAt < StallTimer.LIMIT.toNanos();
    }

    private static String describe(Set<TopicPartition> stalled, Duration still) {
        String names = stalled.stream()
                .map(TopicPartition::toString)
                .sorted()
                .limit(MOST_NAMED)
                .collect(Collectors.joining(", "));
        String more = stalled.size() > MOST_NAMED ? " and %d more".formatted(stalled.size() - MOST_NAMED) : "";
        return "the position in %s%s has not moved for %d s".formatted(names, more, still.toSeconds());
    }

    private static Map<TopicPartition, Instant> firstEvents(
            Cluster cluster, Map<TopicPartition, Long> from, Map<TopicPartition, Long> until) {
        Map<TopicPartition, Instant> first = new HashMap<>();
        try (LogReader reader = new LogReader(cluster, TIMEOUT, ONE_BATCH)) {
            Map<TopicPartition, Long> next = new HashMap<>(from);
            reader.beginnings(from.keySet()).forEach((partition, start) -> next.merge(partition, start, Math::max));
            while (true) {
                next.entrySet()
                        .removeIf(at ->
                                first.containsKey(at.getKey()) || at.getValue() >= until.getOrDefault(at.getKey(), 0L));
                if (next.isEmpty()) {
                    return first;
                }
                LogReader.Slice slice = reader.read(next, until);
                slice.records()
                        .forEach(record -> first.putIfAbsent(
                                new TopicPartition(record.topic(), record.partition()),
                                Instant.ofEpochMilli(record.timestamp())));
                next.putAll(slice.next());
            }
        }
    }
}
