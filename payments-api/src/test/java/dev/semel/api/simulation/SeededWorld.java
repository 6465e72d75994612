package dev.semel.api.simulation;

import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's clock, its queue of things to happen, and its luck. Nothing else in a run tells the time or draws a number. */
final class SeededWorld implements InstantSource {
    static final long SECOND = 1_000;
    static final long MINUTE = 60 * SECOND;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;

    private record Event(long at, long order, Runnable action) {}

    final SplittableRandom random;
    final Map<FaultKind, Long> faults = new EnumMap<>(FaultKind.class);
    private final Map<FaultKind, Double> rates = new EnumMap<>(FaultKind.class);
    private final PriorityQueue<Event> queue =
            new PriorityQueue<>((a, b) -> a.at != b.at ? Long.compare(a.at, b.at) : Long.compare(a.order, b.order));
    private final @Nullable Consumer<String> trace;
    private final long calmFrom;
    private long now;
    private long scheduled;

    SeededWorld(long seed, @Nullable Consumer<String> trace) {
        this.trace = trace;
        random = new SplittableRandom(seed);
        now = Instant.parse("2026-03-31T00:00:00Z").toEpochMilli() + random.nextLong(DAY);
        calmFrom = now + between(HOUR, 90 * DAY);
        // Each run has its own mix: faults that are all on at once hide each other. One run in twenty has none.
        double share = chance(0.05) ? 0 : random.nextDouble(0.2, 1);
        for (FaultKind kind : FaultKind.values()) {
            rates.put(kind, chance(share) ? random.nextDouble(chance(0.4) ? 1 : 0.4) : 0);
        }
    }

    long now() {
        return now;
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** A duration for which each order of magnitude is as likely as any other. */
    long between(long least, long most) {
        return (long) (least * Math.pow((double) most / least, random.nextDouble()));
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Whether the fault strikes now. If so it is counted, and the caller must make it happen. */
    boolean strikes(FaultKind kind) {
        boolean strikes = now < calmFrom && chance(rates.getOrDefault(kind, 0.0));
        if (strikes) {
            count(kind);
        }
        return strikes;
    }

    void count(FaultKind kind) {
        faults.merge(kind, 1L, Long::sum);

        note(() -> "FAULT " + kind);
    }

    boolean hasStruck(FaultKind... kinds) {
        return Stream.of(kinds).anyMatch(faults::containsKey);
    }

    /** Whether any fault has struck yet. */
    boolean isDisturbed() {
        return !faults.isEmpty();
    }

    long untilCalm() {
        return Math.max(0, calmFrom - now);
    }

    void after(long delay, Runnable action) {
        queue.add(new Event(now + delay, scheduled++, action));
    }

    /** Runs the next event. False if there is none. */
    boolean step() {
        Event event = queue.poll();
        if (event == null) {
            return false;
        }
        now = event.at;
        event.action.run();
        return true;
    }

    void note(Supplier<String> line) {
        if (trace != null) {
            trace.accept(instant() + " " + line.get());
        }
    }
}
