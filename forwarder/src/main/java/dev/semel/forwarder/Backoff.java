package dev.semel.forwarder;

import dev.semel.config.Section;
import dev.semel.config.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** How long to wait after a failure, and when to give up. */
record Backoff(Duration first, Duration longest, Duration retryFor) {
    static Backoff read(Section forward) {
        Duration first = forward.optional("first-wait", Values::duration).orElse(Duration.ofSeconds(1));
        Duration longest = forward.optional("longest-wait", Values::duration).orElse(Duration.ofMinutes(10));
        if (first.compareTo(longest) > 0) {
            forward.report("first-wait", "must not be longer than longest-wait");
        }
        return new Backoff(
                first, longest, forward.optional("retry-for", Values::duration).orElse(Duration.ofDays(3)));
    }

    /** Doubles with each failure. Half of it is random, so that what failed together does not return together. */
    Duration after(long failures) {
        long full = (long) Math.min((double) longest.toMillis(), first.toMillis() * Math.pow(2, (double) failures - 1));
        return Duration.ofMillis(full - ThreadLocalRandom.current().nextLong(full / 2 + 1));
    }

    Backoff atMost(Duration limit) {
        return new Backoff(first, Collections.min(List.of(longest, limit)), retryFor);
    }

    /** The time of the next attempt, or empty to give up. The last one is made when the time is up. */
    Optional<Instant> next(long failures, Instant failingSince, Duration retryAfter, Instant now) {
        Instant deadline = failingSince.plus(retryFor);
        Instant asked = now.plus(retryAfter);
        if (!asked.isBefore(deadline)) {
            return Optional.empty();
        }
        Instant own = Collections.min(List.of(now.plus(after(failures)), deadline));
        return Optional.of(own.isBefore(asked) ? asked : own);
    }
}
