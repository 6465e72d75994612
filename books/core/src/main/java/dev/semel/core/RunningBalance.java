package dev.semel.core;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongBinaryOperator;

/** An amount that starts at zero and changes at points in time. */
final class RunningBalance {
    private final NavigableMap<Instant, Long> changes = new TreeMap<>();
    private long total;

    /** The balance that is never below any of the bounds from that bound's time on, and never falls. */
    static RunningBalance staircase(SortedMap<Instant, Long> lowerBounds) {
        RunningBalance balance = new RunningBalance();
        lowerBounds.forEach((at, bound) -> balance.set(at, Math.max(balance.total, bound)));
        return balance;
    }

    void add(Instant at, long change) {
        if (change != 0) {
            changes.merge(at, change, Math::addExact);
            total = Math.addExact(total, change);
        }
    }

    /** Adds an amount that later went back. If the dates say that it went back first, it leaves no trace. */
    void addTemporarily(Instant from, Instant until, long amount) {
        if (from.isBefore(until)) {
            add(from, amount);
            add(until, -amount);
        }
    }

    /** Ends the balance at {@code amount}. The change is dated no earlier than the one before it. */
    void set(Instant at, long amount) {
        add(changes.isEmpty() || at.isAfter(changes.lastKey()) ? at : changes.lastKey(), amount - total);
    }

    void addAll(RunningBalance other) {
        other.changes.forEach(this::add);
    }

    /** The greater of the two at each moment. */
    RunningBalance max(RunningBalance other) {
        return combine(other, Math::max);
    }

    /** The lesser of the two at each moment. */
    RunningBalance min(RunningBalance other) {
        return combine(other, Math::min);
    }

    private RunningBalance combine(RunningBalance other, LongBinaryOperator choice) {
        TreeSet<Instant> times = new TreeSet<>(changes.keySet());
        times.addAll(other.changes.keySet());
        RunningBalance chosen = new RunningBalance();
        long mine = 0;
        long theirs = 0;
        for (Instant at : times) {
            mine = Math.addExact(mine, changes.getOrDefault(at, 0L));
            theirs = Math.addExact(theirs, other.changes.getOrDefault(at, 0L));
            chosen.set(at, choice.applyAsLong(mine, theirs));
        }
        return chosen;
    }

    /** The amount after the last change. */
    long total() {
        return total;
    }

    Map<Instant, Long> changes() {
        return Collections.unmodifiableMap(changes);
    }
}
