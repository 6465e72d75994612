package dev.semel.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitPaceTest {
    private final CommitPace pace = new CommitPace();

    @Test
    void aFreshEventIsCommittedAtOnceAndThoseThatArrivedMeanwhileTogether() {
        assertThat(pace.takeTurn(1_000)).isFalse();
        pace.processed(1_000, 1_010);
        assertThat(pace.takeTurn(1_020)).isTrue();
        pace.processed(1_020, 1_070);
        pace.processed(1_060, 1_080);
        assertThat(pace.takeTurn(1_109)).isFalse();
        assertThat(pace.takeTurn(1_110)).isTrue();
        assertThat(pace.takeTurn(2_000)).isFalse();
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
