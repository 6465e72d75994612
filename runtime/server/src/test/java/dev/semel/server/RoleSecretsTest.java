package dev.semel.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.RoleName;
import dev.semel.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoleSecretsTest {
    private static final String YAML = """
            kafka: {bootstrap.servers: "127.0.0.1:1"}
            database: {url: "jdbc:postgresql://127.0.0.1:1/semel", password: "${UNSET_DATABASE}"}
            operators: {oncall: "${UNSET_OPERATOR}"}
            merchants: {shop: {api-keys: ["${UNSET_MERCHANT}"]}}
            sources:
              shop.api:
                merchant: shop
                provider: stripe
                mode: test
                secrets: [{value: "${UNSET_SECRET}"}]
                basic-auth: {user: stripe, password: "${UNSET_BASIC}"}
                api: {key: "${UNSET_KEY}", url: "http://127.0.0.1:1"}
            """;

    @ParameterizedTest
    @CsvSource({
        "INGEST, SECRET BASIC",
        "DEDUP, ''",
        "LEDGER, DATABASE",
        "FORWARD, DATABASE",
        "API, DATABASE OPERATOR MERCHANT KEY"
    })
    void roleNeedsOnlyItsOwnSecrets(RoleName role, String needed, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("semel.yaml"), YAML);
        String errors = "";
        try {
            Configuration read = Configuration.read(file, Set.of(role));
            assertThat(read.settings().credentials().operatorWith("")).isEmpty();
            assertThat(read.settings().credentials().keyWith("")).isEmpty();
        } catch (ConfigException e) {
            errors = e.getMessage();
        }

        assertThat(Pattern.compile("UNSET_(\\w+)")
                        .matcher(errors)
                        .results()
                        .map(name -> name.group(1))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(needed);
    }
}
