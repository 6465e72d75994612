package dev.semel.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BearerTokensTest {
    private final AtomicLong nanos = new AtomicLong();
    private final BearerTokens tokens = new BearerTokens("a token", nanos::get);

    @Test
    void onlyNewGuessesCountAndOnlyAtTheirOwnAddressForFiveMinutes() {
        assertThat(IntStream.range(0, 100).mapToObj(n -> tokens.isOneTooMany("a", "stale")))
                .containsOnly(false);
        assertThat(IntStream.range(0, 9).mapToObj(n -> tokens.isOneTooMany("a", "guess" + n)))
                .containsOnly(false);

        assertThat(tokens.isOneTooMany("a", "the eleventh")).isTrue();
        assertThat(tokens.isOneTooMany("a", "stale")).isFalse();
        assertThat(tokens.isOneTooMany("b", "the eleventh")).isFalse();
        nanos.addAndGet(Duration.ofMinutes(5).toNanos());
        assertThat(tokens.isOneTooMany("a", "the eleventh")).isFalse();
    }
}
