package dev.semel.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.awaitility.pollinterval.IterativePollInterval;

/** Waits for what another thread or process does. */
public final class Waiting {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(150);

    private Waiting() {}

    /** Looks often at first. The limit is only there to end a failing test, so it allows for a busy machine. */
    public static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(IterativePollInterval.iterative(
                        pause -> pause.compareTo(LONGEST_PAUSE) < 0 ? pause.plusMillis(10) : LONGEST_PAUSE,
                        Duration.ZERO))
                .pollInSameThread();
    }
}
