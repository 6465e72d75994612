package dev.semel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoneyTest {
    @ParameterizedTest
    @CsvSource({"eur, 12.50 EUR", "JPY, 1250 JPY", "KWD, 1.250 KWD"})
    void printsInMajorUnits(String currency, String text) {
        assertThat(Money.of(1250, currency)).hasToString(text);
    }

    @ParameterizedTest
    @CsvSource({"-1, EUR", "1000000000000001, EUR", "1, XAU", "1, EURO"})
    void refusesWhatIsNoAmount(long amount, String currency) {
        assertThatIllegalArgumentException().isThrownBy(() -> Money.of(amount, currency));
    }
}
