package dev.semel.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The files kept for one PostgreSQL server. */
record PostgresFolder(Path root) {
    private static final long LOG_LIMIT_BYTES = 10 << 20;

    Path data() {
        return root.resolve("data");
    }

    Path log() {
        return root.resolve("server.log");
    }

    Path passwordFile() {
        return root.resolve("password");
    }

    /** The major version that made the data, or nothing for a new folder. */
    Optional<Integer> majorVersion() throws IOException {
        if (!Files.exists(data())) {
            return Optional.empty();
        }
        Path file = data().resolve("PG_VERSION");
        String version = Files.notExists(file) ? "" : Files.readString(file).strip();
        if (!version.matches("\\d{1,3}")) {
            throw new EmbeddedException(file + " is missing or damaged; restore the folder from a backup");
        }
        return Optional.of(Integer.parseInt(version));
    }

    /** The stored password, or nothing if the file is gone or holds something else. */
    Optional<String> password() throws IOException {
        if (Files.notExists(passwordFile())) {
            return Optional.empty();
        }
        return Optional.of(Files.readString(passwordFile(), ISO_8859_1).strip())
                .filter(text -> text.matches("[0-9a-f]{48}"));
    }

    /** Readies the log for another run and returns the position where that run's lines begin. */
    long openLog() throws IOException {
        if (Files.exists(log()) && Files.size(log()) > LOG_LIMIT_BYTES) {
            Disk.publish(log(), root.resolve("server.log.old"));
        }
        if (!Files.exists(log())) {
            Disk.writePrivately(log(), "");
        }
        return Files.size(log());
    }

    String logFrom(long position) throws IOException {
        try (InputStream log = Files.newInputStream(log())) {
            log.skipNBytes(position);
            return new String(log.readAllBytes(), UTF_8);
        }
    }
}
