package dev.semel.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitPaceTest {
    private final CommitPace pace = new CommitPace();

    @Test
    void aFreshEventIsCommittedAtOnceAndThoseThatArrivedMeanwhileTogether() {
        assertThat(pace.takeTurn(1_000)).isFalse();
        pace.processed(1_000, 1_010);
        assertThat(pace.takeTurn(1_020)).isTrue();
        pace.processed(1_020, 1_040);
        pace.processed(1_040, 1_045);
        assertThat(pace.takeTurn(1_049)).isFalse();
        assertThat(pace.takeTurn(1_050)).isTrue();
        assertThat(pace.takeTurn(2_000)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "-500, 10", "60, 20", "150, 40", "90000, 40"})
    void theGapAfterACommitGrowsWithTheTimeThatEventsHaveWaited(long waited, long gap) {
        pace.processed(100_000, 100_000);
        assertThat(pace.takeTurn(100_010)).isTrue();
        pace.processed(100_100 - waited, 100_100);
        assertThat(pace.takeTurn(100_100 + gap - 1)).isFalse();
        assertThat(pace.takeTurn(100_100 + gap)).isTrue();
    }

    @Test
    void aBacklogIsCommittedOnlyOnceItEnds() {
        for (long now = 5_000; now <= 6_000; now += 50) {
            pace.processed(1_000, now);
            assertThat(pace.takeTurn(now + 30)).isFalse();
        }
        assertThat(pace.takeTurn(6_100)).isTrue();
    }
}
