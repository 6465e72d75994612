package dev.semel.server;

import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.common.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.function.Supplier;

/** The folder where {@code semel up} keeps its data. It is locked while it is open. */
public final class DataFolder implements AutoCloseable {
    private static final String RUNNING = "running.json";

    /** How commands on this machine reach the running service. */
    public record Running(String url, String token) {}

    private final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static DataFolder open(Path path) {
        try {
            Files.createDirectories(path);
            FileChannel lock =
                    FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new OperatorException(
                        "Another semel is using " + path + ". Stop it, or name another folder with --data.");
            }
            Files.deleteIfExists(path.resolve(RUNNING));
            return new DataFolder(path, lock);
        } catch (IOException e) {
            throw new OperatorException("Cannot use %s as the data folder: %s".formatted(path, e), e);
        }
    }

    public static Optional<Running> running(Path folder) {
        try {
            return Optional.of(Json.read(Files.readAllBytes(folder.resolve(RUNNING)), Running.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new OperatorException(
                    "Cannot read %s. Run as the user who runs semel up, or set SEMEL_URL and SEMEL_TOKEN."
                            .formatted(folder.resolve(RUNNING)),
                    e);
        }
    }

    public Path path() {
        return path;
    }

    public Path log() {
        return path.resolve("semel.log");
    }

    /** The file of that name, written first if it is missing. */
    public Path file(String name, Supplier<String> content) {
        Path file = path.resolve(name);
        if (!Files.exists(file)) {
            write(file, content.get());
        }
        return file;
    }

    /** This installation's name in its consumer groups. It stays the same across restarts. */
    String instance() {
        try {
            return Files.readString(file("instance", () -> "semel-" + Tokens.random(8)))
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A folder that other users cannot look into: payloads hold personal data. */
    Path privateFolder(String name) {
        try {
            return Files.createDirectories(
                    path.resolve(name),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new OperatorException("Cannot create %s: %s".formatted(path.resolve(name), e), e);
        }
    }

    void announce(Running running) {
        write(path.resolve(RUNNING), Json.text(running));
    }

    private void write(Path file, String content) {
        try {
            // A temporary file is readable by its owner alone, and the move leaves no half-written one behind.
            Path draft = Files.createTempFile(path, ".writing", "");
            Files.writeString(draft, content, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new OperatorException("Cannot write %s: %s".formatted(file, e), e);
        }
    }

    @Override
    public void close() {
        try (lock) {
            Files.deleteIfExists(path.resolve(RUNNING));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
