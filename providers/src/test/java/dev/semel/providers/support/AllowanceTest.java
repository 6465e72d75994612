package dev.semel.providers.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AllowanceTest {
    private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

    private final Allowance sixAMinute = new Allowance(6, Duration.ofMinutes(1));

    @Test
    void aBurstIsEarnedBackEvenlyAndIdleTimeSavesNoMore() {
        assertThat(taken(0)).isEqualTo(6);
        assertThat(taken(9)).isZero();
        assertThat(taken(20)).isEqualTo(2);
        assertThat(taken(86_400)).isEqualTo(6);
    }

    @Test
    void aClockThatStepsBackCostsOnePeriodAtMost() {
        taken(86_400);

        assertThat(taken(0)).isZero();
        assertThat(taken(60)).isEqualTo(6);
    }

    private long taken(int second) {
        return IntStream.range(0, 100)
                .filter(i -> sixAMinute.take(START.plusSeconds(second)))
                .count();
    }
}
