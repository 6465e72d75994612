package dev.semel.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    private static final ZoneId PARIS = ZoneId.of("Europe/Paris");
    private static final Instant NOW = Instant.parse("2026-04-10T12:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "2026-03-31, 2026-03-30T22:00:00Z",
        "2026-03-31 18:00, 2026-03-31T16:00:00Z",
        "2026-03-31t18:00:00z, 2026-03-31T18:00:00Z",
        "2026-03-31T18:00:00-05:00, 2026-03-31T23:00:00Z",
        "2026-03-31T18:00:00 05:00, 2026-03-31T13:00:00Z",
        "2h, 2026-04-10T10:00:00Z",
        "3 days, 2026-04-07T12:00:00Z"
    })
    void readsDatesTimesAndSpans(String text, Instant expected) {
        assertThat(Times.parse(text, PARIS, NOW)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "yesterday", "2026-02-30", "31/03/2026", "2026-03-31T25:00", "-2h"})
    void refusalShowsTheForms(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Times.parse(text, PARIS, NOW))
                .withMessageStartingWith("must be a date (2026-03-31)");
    }

    @Test
    void throughADateIncludesAllOfItEvenWhenTheClocksChange() {
        assertThat(Times.through("2026-03-29", PARIS, NOW)).isEqualTo("2026-03-29T21:59:59.999Z");
        assertThat(Times.through("2026-03-29T10:00Z", PARIS, NOW)).isEqualTo("2026-03-29T10:00:00Z");
    }

    @Test
    void dayThatBeginsAtOneEndsAtMidnight() {
        assertThat(Times.through("2024-09-08", ZoneId.of("America/Santiago"), Instant.EPOCH))
                .isEqualTo("2024-09-09T02:59:59.999Z");
    }
}
