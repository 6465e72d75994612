package dev.semel.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.semel.config.DatabaseSettings;
import dev.semel.config.Secret;
import dev.semel.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The one PostgreSQL of a build. The first test JVM that needs it starts it, and the others find it in a folder named
 * after Maven's process. Outside Maven, the test JVM itself is the build.
 */
final class BuildPostgres {
    /** Waits for the build's end, then stops the server. A shutdown hook would not run when the build is killed. */
    private static final String CLEAN_UP = """
            trap '' INT TERM HUP
            while kill -0 "$1"; do sleep 0.5; done
            server=$(head -n 1 "$2/postgres/data/postmaster.pid") && kill -s QUIT "$server"
            while kill -0 "$server"; do sleep 0.1; done
            rm -rf "$2"
            """;

    /** In a session of its own where possible, so that it outlives a kill of the build's whole process group. */
    private static final String DETACH = "$(command -v setsid) sh -c \"$0\" semel-test-clean-up \"$@\" &";

    private BuildPostgres() {}

    static DatabaseSettings findOrStart() {
        ProcessHandle build = build();
        Path folder = Path.of(
                System.getProperty("java.io.tmpdir"),
                "semel-build-%d-%d"
                        .formatted(
                                build.pid(),
                                build.info().startInstant().orElseThrow().toEpochMilli()));
        List<String> address = Machine.io(() -> {
            Files.createDirectories(folder);
            try (FileChannel otherJvms = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
                otherJvms.lock();
                Path file = folder.resolve("address");
                if (Files.notExists(file)) {
                    start(build, folder, file);
                }
                return Files.readAllLines(file);
            }
        });
        return new DatabaseSettings(address.get(0), address.get(1), new Secret(address.get(2)));
    }

    private static void start(ProcessHandle build, Path folder, Path address) throws IOException {
        new ProcessBuilder("sh", "-c", DETACH, CLEAN_UP, Long.toString(build.pid()), folder.toString())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        EmbeddedPostgres postgres = EmbeddedPostgres.startWithoutDurability(folder.resolve("postgres"));
        Files.createFile(address, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.write(address, List.of(postgres.jdbcUrl(), postgres.user(), postgres.password()));
    }

    private static ProcessHandle build() {
        return Stream.iterate(
                        ProcessHandle.current(),
                        Objects::nonNull,
                        child -> child.parent().orElse(null))
                .filter(process -> process.info().commandLine().orElse("").contains("-Dclassworlds.conf="))
                .findFirst()
                .orElse(ProcessHandle.current());
    }
}
