package dev.semel.ingest;

import dev.semel.providers.Admission;
import dev.semel.providers.Refusal;
import dev.semel.topics.IngestActivity.RecentRefusal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A source's latest refused requests. A few are kept for each reason, so that a scanner's requests cannot push out the provider's. */
final class RecentRefusals {
    private static final int FOR_EACH_REASON = 5;
    private static final Duration KEPT_FOR = Duration.ofDays(3);

    private final Map<Refusal, Deque<RecentRefusal>> byReason = new EnumMap<>(Refusal.class);

    synchronized void add(Admission.Refused refusal, int bytes, Instant at) {
        Deque<RecentRefusal> last = byReason.computeIfAbsent(refusal.reason(), reason -> new ArrayDeque<>());
        last.addFirst(new RecentRefusal(at, refusal.reason().toString(), refusal.detail(), bytes));
        if (last.size() > FOR_EACH_REASON) {
            last.removeLast();
        }
    }

    /** Newest first. Where not all fit, the reasons take turns. */
    synchronized List<RecentRefusal> list(int most, Instant now) {
        Instant oldest = now.minus(KEPT_FOR);
        return IntStream.range(0, FOR_EACH_REASON)
                .boxed()
                .flatMap(turn -> byReason.values().stream()
                        .flatMap(last -> last.stream().skip(turn).limit(1))
                        .sorted(RecentRefusal.NEWEST_FIRST))
                .filter(refusal -> refusal.at().isAfter(oldest))
                .limit(most)
                .sorted(RecentRefusal.NEWEST_FIRST)
                .toList();
    }
}
