package dev.semel.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The servers that a whole build shares. The first test JVM that needs one starts it, and the others find its address in
 * a folder named after Maven's process. Outside Maven, the test JVM itself is the build.
 */
final class BuildServers {
    /** Waits for the build's end, then stops the server. A shutdown hook would not run when the build is killed. */
    private static final String CLEAN_UP = """
            trap '' INT TERM HUP
            while kill -0 "$1"; do sleep 0.5; done
            server=$(head -n 1 "$2/$3") && kill -s "$4" "$server"
            while kill -0 "$server"; do sleep 0.1; done
            rm -rf "$2"
            """;

    /** In a session of its own where possible, so that it outlives a kill of the build's whole process group. */
    private static final String DETACH = "$(command -v setsid) sh -c \"$0\" semel-test-clean-up \"$@\" &";

    interface Starter {
        /** Starts the server in the folder, and returns the lines of its address. */
        List<String> start(Path folder) throws IOException;
    }

    private BuildServers() {}

    /**
     * Returns the server's address.
     *
     * @param pidFile the file in its folder that begins with its process ID
     * @param signal what stops it at once
     */
    static List<String> findOrStart(String name, String pidFile, String signal, Starter starter) {
        ProcessHandle build = build();
        Path folder = Path.of(
                System.getProperty("java.io.tmpdir"),
                "semel-%s-%d-%d"
                        .formatted(
                                name,
                                build.pid(),
                                build.info().startInstant().orElseThrow().toEpochMilli()));
        return Machine.io(() -> {
            Files.createDirectories(folder);
            try (FileChannel otherJvms = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
                otherJvms.lock();
                Path address = folder.resolve("address");
                if (Files.notExists(address)) {
                    new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    DETACH,
                                    CLEAN_UP,
                                    Long.toString(build.pid()),
                                    folder.toString(),
                                    pidFile,
                                    signal)
                            .redirectOutput(Redirect.DISCARD)
                            .redirectError(Redirect.DISCARD)
                            .start();
                    // A temporary file is private to its owner.
                    Files.move(
                            Files.write(Files.createTempFile(folder, "address", ""), starter.start(folder)), address);
                }
                return Files.readAllLines(address);
            }
        });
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
