package dev.semel.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinksTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "//example.com",
                "https://example.com/console/",
                "/\\example.com",
                "/console/../admin",
                "/console/cases\r\nX: y"
            })
    void signInLeadsOnlyIntoTheConsole(String next) {
        assertThat(Links.afterSignIn(next)).isEqualTo("/");
    }

    @Test
    void signInLeadsBackToASearch() {
        String search = Links.to("/console/payments", "q", "a&b=\"c\" é#", "state", "");

        assertThat(search).isEqualTo("/console/payments?q=a%26b%3D%22c%22+%C3%A9%23");
        assertThat(Links.afterSignIn(search)).isEqualTo(search);
    }
}
