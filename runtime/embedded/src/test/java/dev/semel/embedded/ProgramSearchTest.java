package dev.semel.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramSearchTest {
    private static final ProgramSearch NOTHING_INSTALLED = new ProgramSearch(Optional.empty(), List.of());

    @TempDir
    Path folder;

    @Test
    void bundledProgramsServeAMachineWithoutPostgresAndReopenTheirOwnData() throws Exception {
        // Open to the server's user, so that a run as root unpacks here too.
        Disk.permit(folder, "rwxr-xr-x");
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(folder, 0, NOTHING_INSTALLED)) {
            Sql.run(postgres, "CREATE TABLE kept AS SELECT 42 AS answer");
            assertThat(Sql.run(postgres, "SHOW server_version")).isEqualTo("18.1");
            assertThat(Sql.run(postgres, "SHOW fsync")).isEqualTo("on");
        }

        ProgramSearch installed = new ProgramSearch(
                Optional.empty(), ProgramSearch.onThisMachine().installed());
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(folder, 0, installed)) {
            assertThat(Sql.run(postgres, "SHOW server_version")).startsWith("18.");
            assertThat(Sql.run(postgres, "SELECT answer FROM kept")).isEqualTo("42");
        }
    }

    @Test
    void dataOfAMissingVersionNamesThatVersion() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("PG_VERSION"), "16\n");

        assertThatThrownBy(() -> EmbeddedPostgres.start(folder, 0, NOTHING_INSTALLED))
                .isInstanceOf(EmbeddedException.class)
                .hasMessageContainingAll("needs PostgreSQL 16, which was not found", "SEMEL_POSTGRES_BIN");
    }

    @Test
    void chosenDirectoryWithoutProgramsIsAnError() {
        assertThatThrownBy(() -> EmbeddedPostgres.start(folder, 0, new ProgramSearch(Optional.of(folder), List.of())))
                .hasMessageStartingWith("SEMEL_POSTGRES_BIN is " + folder);
    }
}
