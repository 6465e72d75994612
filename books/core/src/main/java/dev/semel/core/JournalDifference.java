package dev.semel.core;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares two journals of one payment, a quarter of an hour at a time. Two reports of one movement often differ by
 * seconds. Every time zone's midnight falls on a quarter of an hour, so a shift within one changes no day's figures.
 */
final class JournalDifference {
    private static final long QUARTER_SECONDS = 15 * 60;

    private record Slot(
            Movement movement, Currency currency, @Nullable String subAccount, long quarter) {
        static Slot of(JournalEntry entry) {
            return new Slot(
                    entry.movement(),
                    entry.amount().currency(),
                    entry.subAccount(),
                    Math.floorDiv(entry.occurredAt().getEpochSecond(), QUARTER_SECONDS));
        }

        JournalEntry entry(Instant at, long change) {
            return new JournalEntry(movement, change < 0, new Money(Math.abs(change), currency), subAccount, at);
        }
    }

    private JournalDifference() {}

    static List<JournalEntry> between(List<JournalEntry> booked, List<JournalEntry> due) {
        Map<Slot, SortedMap<Instant, Long>> lacking = new LinkedHashMap<>();
        booked.forEach(entry -> add(lacking, entry, -entry.signedAmount()));
        due.forEach(entry -> add(lacking, entry, entry.signedAmount()));
        List<JournalEntry> entries = new ArrayList<>();
        lacking.forEach((slot, changes) -> {
            cancelEqualPairs(changes);
            cancelTheRest(changes);
            changes.forEach((at, change) -> {
                if (change != 0) {
                    entries.add(slot.entry(at, change));
                }
            });
        });
        entries.sort(Comparator.comparing(JournalEntry::movement).thenComparing(JournalEntry::occurredAt));
        return entries;
    }

    private static void add(Map<Slot, SortedMap<Instant, Long>> lacking, JournalEntry entry, long change) {
        lacking.computeIfAbsent(Slot.of(entry), slot -> new TreeMap<>())
                .merge(entry.occurredAt(), change, Math::addExact);
    }

    /** Equal and opposite changes are one movement under two times. Pairing them first leaves a new one its own time. */
    private static void cancelEqualPairs(SortedMap<Instant, Long> changes) {
        Map<Long, Deque<Map.Entry<Instant, Long>>> unpaired = new HashMap<>();
        for (Map.Entry<Instant, Long> change : changes.entrySet()) {
            Deque<Map.Entry<Instant, Long>> opposite = unpaired.get(-change.getValue());
            if (opposite == null || opposite.isEmpty()) {
                unpaired.computeIfAbsent(change.getValue(), amount -> new ArrayDeque<>())
                        .add(change);
            } else {
                opposite.remove().setValue(0L);
                change.setValue(0L);
            }
        }
    }

    /** Leaves only the net change, on the latest times that have its sign. */
    private static void cancelTheRest(SortedMap<Instant, Long> changes) {
        long net = changes.values().stream().reduce(0L, Math::addExact);
        long sign = Long.signum(net);
        long surplus = -Math.abs(net);
        for (long change : changes.values()) {
            surplus = Math.addExact(surplus, Math.max(0, sign * change));
        }
        for (Map.Entry<Instant, Long> change : changes.entrySet()) {
            long size = Math.max(0, sign * change.getValue());
            long cancelled = Math.min(size, surplus);
            surplus -= cancelled;
            change.setValue(sign * (size - cancelled));
        }
    }
}
