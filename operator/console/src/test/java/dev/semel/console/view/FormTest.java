package dev.semel.console.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.web.Problem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormTest {
    @ParameterizedTest
    @CsvSource({"EUR,12,1200", "eur,12.5,1250", "EUR,'-12,50',-1250", "JPY,1200,1200", "KWD,1.250,1250"})
    void amountIsTypedInMajorUnits(String currency, String typed, String minorUnits) {
        assertThat(Form.parse("currency=" + currency + "&a=" + typed).minorUnits("a"))
                .isEqualTo(minorUnits);
    }

    @ParameterizedTest
    @CsvSource({"EUR,1.250", "EUR,'1,250'", "KWD,'1,250'", "JPY,12.5", "EUR,1e3", "'',12"})
    void amountThatCouldMeanTwoThingsIsRefused(String currency, String typed) {
        assertThatThrownBy(
                        () -> Form.parse("currency=" + currency + "&a=" + typed).minorUnits("a"))
                .isInstanceOf(Problem.class);
    }
}
