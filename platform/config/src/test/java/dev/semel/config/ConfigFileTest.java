package dev.semel.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    @Test
    void omittedSettingsHaveDefaults() {
        Settings settings = read("merchants: {shop: {}}", Map.of());

        assertThat(settings.webhooks()).hasToString("127.0.0.1:8080");
        assertThat(settings.api()).hasToString("127.0.0.1:8081");
        assertThat(settings.dedupRetention()).isEqualTo(Duration.ofDays(35));
        assertThat(settings.topics().rawRetention()).isEqualTo(Duration.ofDays(90));
        assertThat(settings.kafka()).isEmpty();
        assertThat(settings.database()).isEmpty();
    }

    @Test
    void everyErrorIsListedWithItsLine() {
        assertThatThrownBy(() -> read("""
                listen:
                  webhooks: 8080
                  apii: 127.0.0.1:8081
                embedded: {kafka-port: 70000}
                dedup: {retention: soon}
                database: {user: semel}
                topics: 4
                cases: {grace: 1h, grace: 2h}
                colour: blue
                """, Map.of()))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        "semel.yaml has 8 errors",
                        "line 2: listen.webhooks must be a host and a port",
                        "line 3: listen.apii is not a setting; the keys here are api, ",
                        "line 4: embedded.kafka-port must be a whole number from 1 to 65535",
                        "line 5: dedup.retention must be a length of time",
                        "line 6: database.url is missing",
                        "line 7: topics must hold keys and values",
                        "line 8: cases.grace is given twice",
                        "line 9: colour is not a setting");
    }

    @Test
    void environmentValuesAreTakenLiterally() {
        String token = "a$1\\b: ${OTHER} #0123456789";
        Settings settings = read("""
                listen: {api: "${HOST}:${PORT}"}
                operators:
                  oncall: ${TOKEN}
                """, Map.of("HOST", "[::1]", "PORT", "9000", "TOKEN", token));

        assertThat(settings.api()).isEqualTo(new Address("::1", 9000));
        assertThat(settings.credentials().operatorWith(token))
                .map(Credentials.OperatorToken::name)
                .contains("oncall");
    }

    @Test
    void unsetVariableIsNamed() {
        assertThatThrownBy(() -> read("operators: {oncall: '${TOKEN}'}", Map.of()))
                .hasMessage(
                        "semel.yaml: line 1: operators.oncall needs the environment variable TOKEN, which is not set");
    }

    @Test
    void keyOpensOnlyItsOwnMerchantAndDigitsStayText() {
        Credentials credentials = read(
                        "merchants: {shop: {api-keys: [0000000000000017]}, cafe: {api-keys: cafe-key-0123456789}}",
                        Map.of())
                .credentials();

        assertThat(credentials.keyWith("0000000000000017"))
                .map(Credentials.ApiKey::merchant)
                .contains("shop");
        assertThat(credentials.keyWith("cafe-key-0123456789"))
                .map(Credentials.ApiKey::merchant)
                .contains("cafe");
        assertThat(credentials.keyWith("17")).isEmpty();
        assertThat(credentials.operatorWith("cafe-key-0123456789")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "operators: {a: hidden}",
                "operators: {a: hidden-0123456789, b: hidden-0123456789}",
                "operators: {a: 'hidden-0123456789 '}",
                "operators: {a: [hidden]}",
                "operators: {a: \"hidden}",
                "operators: {a: *hidden}",
                "operators: {a: hidden\1}",
                "database: {url: 'postgres://semel:hidden@db/semel'}",
                "database: {pasword: hidden}",
                "hidden"
            })
    void errorsNeverQuoteAValue(String yaml) {
        assertThatThrownBy(() -> read(yaml, Map.of()))
                .isInstanceOf(ConfigException.class)
                .hasMessageNotContaining("hidden")
                .hasNoCause();
    }

    @Test
    void settingsPrintNoSecret() {
        Settings settings = read("""
                kafka: {bootstrap.servers: "broker:9092", sasl.jaas.config: hidden}
                database: {url: "jdbc:postgresql://db/semel?password=hidden", password: hidden}
                operators: {oncall: hidden-0123456789}
                merchants: {shop: {api-keys: [hidden-9876543210]}}
                """, Map.of());

        assertThat(settings.toString()).contains("jdbc:postgresql://db/semel").doesNotContain("hidden");
    }

    @Test
    void fileThatCannotBeReadIsNamed(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("semel.yaml");
        assertThatThrownBy(() -> ConfigFile.read(file, Map.of(), Settings::read))
                .hasMessage(file + ": no such file");

        Files.write(file, new byte[] {(byte) 0xFF, (byte) 0xFE});
        assertThatThrownBy(() -> ConfigFile.read(file, Map.of(), Settings::read))
                .hasMessageContaining("save it as UTF-8");
    }

    private static Settings read(String yaml, Map<String, String> environment) {
        return ConfigFile.parse("semel.yaml", yaml, environment, Settings::read);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "database: {url: 'jdbc:postgresql:semel', password:hidden}",
                "operators: {oncall:hidden-0123456789}"
            })
    void missingSpaceAfterAColonRevealsNoSecret(String yaml) {
        assertThatThrownBy(() -> ConfigFile.parse("semel.yaml", yaml, Map.of(), Settings::read))
                .isInstanceOf(ConfigException.class)
                .hasMessageNotContaining("hidden");
    }
}
