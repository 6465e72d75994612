package dev.semel.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresSettingsTest {
    @ParameterizedTest
    @CsvSource({"0, 4", "29, 4", "30, 5", "60, 10", "72, 12", "4000, 12"})
    void theLogMayTakeASixthOfTheFreeDiskButFourToTwelveGigabytes(long free, long log) {
        assertThat(PostgresSettings.logGigabytes(free << 30)).isEqualTo(log);
    }
}
