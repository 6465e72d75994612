package dev.semel.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ActivityTest {
    private static final Duration USUAL = Duration.ofMillis(200);

    private final AtomicLong nanos = new AtomicLong(-Duration.ofSeconds(60).toNanos());
    private final Activity activity = new Activity(nanos::get);
    private final AtomicInteger wakeUps = new AtomicInteger();
    private final Runnable wake = wakeUps::incrementAndGet;

    @Test
    void nothingRestsUnlessThatIsAllowed() {
        pass(3_600);

        assertThat(activity.pause(USUAL, wake)).isEqualTo(USUAL);
    }

    @Test
    void quietLoopsRestUntilTheSameMomentAndWorkWakesEachOnce() {
        activity.allowRest();
        pass(14);
        assertThat(activity.pause(USUAL, wake)).isEqualTo(USUAL);

        pass(6);
        assertThat(activity.pause(USUAL, wake).toSeconds()).isEqualTo(10);
        pass(7);
        assertThat(activity.pause(USUAL, wake).toSeconds()).isEqualTo(3);
        assertThat(activity.pause(Duration.ZERO, wake)).isZero();
        assertThat(activity.pause(Duration.ofMinutes(10), wake)).hasMinutes(10);
        assertThat(wakeUps).hasValue(0);

        activity.note();
        pass(1);
        activity.note();

        assertThat(wakeUps).hasValue(1);
        assertThat(activity.pause(USUAL, wake)).isEqualTo(USUAL);
    }

    private void pass(long seconds) {
        nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
    }
}
