package dev.semel.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisplayFormatTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "123450 | EUR | €1,234.50",
                "5000 | JPY | ¥5,000",
                "1250 | KWD | KWD\u00a01.250",
                "5 | USD | $0.05",
                "100 | CAD | CA$1.00",
                "-250 | GBP | −£2.50",
                "999999999999999999999 | EUR | €9,999,999,999,999,999,999.99"
            })
    void amountHasItsCurrencysSignAndDecimals(BigInteger minorUnits, String currency, String shown) {
        assertThat(DisplayFormat.money(minorUnits, currency)).isEqualTo(shown);
    }
}
