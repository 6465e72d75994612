package dev.semel.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReferencesTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"pa$s", "pa$s\n", "pa$s\r\n", "\uFEFFpa$s\n\n"})
    void secretFileIsReadAsEditorsSaveIt(String content) throws IOException {
        Files.writeString(folder.resolve("secret"), content);

        assertThat(read("key: ${file:secret}", true)).contains("pa$s");
        assertThat(read("key: ${file:" + folder.resolve("secret") + "}", true)).contains("pa$s");
    }

    @Test
    void whatIsNotThereIsAnErrorOnlyWhereItIsUsed() throws IOException {
        Files.write(folder.resolve("large"), new byte[65_537]);
        Map<String, String> problems = Map.of(
                "file:absent",
                "does not exist",
                "file:large",
                "up to 64 KiB",
                "file:.",
                "not a plain file",
                "UNSET",
                "not set");

        for (Map.Entry<String, String> problem : problems.entrySet()) {
            String yaml = "key: prefix_${" + problem.getKey() + "}";
            assertThatThrownBy(() -> read(yaml, true))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContainingAll("line 1: key needs", problem.getValue());
            assertThat(read(yaml, false)).isEmpty();
        }
    }

    @Test
    void stampFollowsASecretFile() throws IOException {
        Path file = Files.writeString(folder.resolve("semel.yaml"), "key: ${file:secret}");
        List<String> stamps = new ArrayList<>(List.of(ConfigFile.stamp(file, Map.of())));
        for (String secret : List.of("first", "other")) {
            Files.writeString(folder.resolve("secret"), secret);
            stamps.add(ConfigFile.stamp(file, Map.of()));
        }

        assertThat(stamps).doesNotHaveDuplicates().endsWith(ConfigFile.stamp(file, Map.of()));
    }

    @Test
    void emptySecretMatchesNothing() {
        assertThat(new Secret("").matches("")).isFalse();
    }

    private Optional<String> read(String yaml, boolean used) throws IOException {
        return ConfigFile.read(
                Files.writeString(folder.resolve("semel.yaml"), yaml),
                Map.of(),
                keys -> used,
                root -> root.required("key", Values::text));
    }
}
