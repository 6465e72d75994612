package dev.semel.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.semel.testing.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One version's {@code semel} command. Every installation in a folder uses the same data folder. */
final class Installation {
    static final String LAUNCHER = "cli/src/main/bin/semel";
    static final String JAR = "cli/target/semel.jar";

    /** How a command ended. */
    record Printed(int status, String out, String error) {}

    /** A command that has been started. */
    record Started(Process process, Path out, Path error) {
        Printed finish() {
            if (!Machine.io(() -> process.waitFor(3, TimeUnit.MINUTES))) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new AssertionError("The command did not end: " + read(out) + read(error));
            }
            return new Printed(process.exitValue(), read(out), read(error));
        }

        Printed stop() {
            process.destroy();
            return finish();
        }
    }

    private final Path launcher;
    private final Path jar;
    private final Path folder;
    private final Path classArchive;

    /** @param checkout the root of a built source tree */
    Installation(String name, Path checkout, Path folder) {
        this.launcher = checkout.resolve(LAUNCHER);
        this.jar = checkout.resolve(JAR);
        this.folder = folder;
        this.classArchive = Path.of(name + ".jsa");
    }

    /** Runs {@code semel up}, and waits until it says that it is up. */
    Started up() {
        Started service = start("", "up");
        try {
            await().atMost(Duration.ofMinutes(3))
                    .until(() ->
                            !service.process().isAlive() || read(service.out()).contains("Ctrl-C"));
            assertThat(service.process().isAlive()).as(read(service.error())).isTrue();
            return service;
        } catch (RuntimeException e) {
            throw new AssertionError("semel up did not start: " + service.stop(), e);
        }
    }

    /** Loading classes is half of a short command's time, so this run archives them for the later ones. */
    void archiveClasses() {
        start("-XX:ArchiveClassesAtExit=" + classArchive, "payments list").finish();
    }

    /** The line is split at spaces. */
    Printed run(String line) {
        return start("-XX:SharedArchiveFile=" + classArchive, line).finish();
    }

    private Started start(String javaOptions, String line) {
        List<String> command = new ArrayList<>(List.of("sh", launcher.toString()));
        command.addAll(List.of(line.split(" ")));
        Path out = Machine.io(() -> Files.createTempFile(folder, "out", ".txt"));
        Path error = Machine.io(() -> Files.createTempFile(folder, "error", ".txt"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(error.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SEMEL_"));
        builder.environment().put("SEMEL_JAR", jar.toString());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment()
                .put(
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m -Xlog:cds=off -Xlog:cds+dynamic=off "
                                + javaOptions);
        return new Started(Machine.io(builder::start), out, error);
    }

    private static String read(Path file) {
        return Machine.io(() -> Files.readString(file));
    }
}
