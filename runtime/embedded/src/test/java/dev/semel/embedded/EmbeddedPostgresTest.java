package dev.semel.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresTest {
    @TempDir
    static Path scratch;

    private static Path folder;
    private static EmbeddedPostgres postgres;

    @BeforeAll
    static void startBelowAPrivateDirectory() throws IOException {
        Disk.permit(scratch, "rwx------");
        folder = scratch.resolve("it's my $data");
        postgres = EmbeddedPostgres.start(folder, 0);
    }

    @AfterAll
    static void stop() {
        postgres.close();
    }

    @Test
    void serverIsDurableAndLocal() throws SQLException {
        assertThat(Sql.run(postgres, "SHOW fsync")).isEqualTo("on");
        assertThat(Sql.run(postgres, "SHOW synchronous_commit")).isEqualTo("on");
        assertThat(Sql.run(postgres, "SHOW data_checksums")).isEqualTo("on");
        assertThat(Sql.run(postgres, "SHOW max_wal_size")).matches("([4-9]|1[0-2])GB");
        assertThat(Sql.run(postgres, "SHOW listen_addresses")).isEqualTo("127.0.0.1");
        assertThat(Sql.run(postgres, "SHOW unix_socket_directories")).isEmpty();
    }

    @Test
    void userOwnsItsDatabaseAndMayCreateMore() throws SQLException {
        Sql.run(postgres, "CREATE DATABASE another");

        assertThat(Sql.run(postgres, """
                SELECT string_agg(concat_ws(' ', datname, pg_encoding_to_char(encoding), datcollate), ', ' ORDER BY datname)
                FROM pg_database WHERE datdba = 'semel'::regrole""")).isEqualTo("another UTF8 C, semel UTF8 C");
        assertThat(Sql.run(postgres, "SHOW is_superuser")).isEqualTo("off");
    }

    @Test
    void wrongPasswordAndSuperuserAreRefused() {
        assertThatThrownBy(() -> Sql.run(postgres.jdbcUrl(), postgres.user(), "wrong", "SELECT 1"))
                .hasMessageContaining("password authentication failed");
        assertThatThrownBy(() -> Sql.run(postgres.jdbcUrl(), "postgres", postgres.password(), "SELECT 1"))
                .hasMessageContaining("pg_hba.conf");
    }

    @Test
    void passwordAndParentDirectoryStayPrivate() throws IOException {
        assertThat(folder.resolve("password")).hasContent(postgres.password());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("password"))))
                .isEqualTo("rw-------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(scratch)))
                .isEqualTo("rwx------");
    }

    @Test
    void failingValuesStayOutOfTheLog() throws SQLException {
        Sql.run(postgres, "CREATE TABLE shoppers (name text CHECK (name = ''))");

        assertThatThrownBy(() -> Sql.run(postgres, "INSERT INTO shoppers VALUES ('confidential')"))
                .hasMessageContaining("confidential");
        assertThatThrownBy(() -> Sql.run(postgres, "SELECT 'confidential'::int"))
                .hasMessageContaining("confidential");

        assertThat(folder.resolve("server.log"))
                .content()
                .contains("ready to accept connections")
                .doesNotContain("confidential", postgres.password());
    }

    @Test
    void serverIsOutsideThisProcessGroup() throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/proc/self")));
        String pid = Files.readAllLines(folder.resolve("data/postmaster.pid")).get(0);

        // After the name come the state, the parent and the process group.
        assertThat(Files.readString(Path.of("/proc", pid, "stat"))).containsPattern("\\) \\w \\d+ " + pid + " ");
    }

    @Test
    void secondStartOnTheFolderLeavesTheFirstRunning() throws SQLException {
        assertThatThrownBy(() -> EmbeddedPostgres.start(folder, 0)).hasMessageStartingWith("Another Semel is using");
        assertThat(Sql.run(postgres, "SELECT 1")).isEqualTo("1");
    }

    @Test
    void portInUseIsNamedWithItsSetting() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> EmbeddedPostgres.start(scratch.resolve("other"), taken.getLocalPort()))
                    .isInstanceOf(EmbeddedException.class)
                    .hasMessageContainingAll("Port " + taken.getLocalPort(), "embedded.database-port");
        }
    }
}
