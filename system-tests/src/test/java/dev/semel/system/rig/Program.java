package dev.semel.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.testing.Machine;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process of the packaged {@code semel} command. */
public final class Program {
    private static final Path LAUNCHER = Machine.ROOT.resolve("cli/src/main/bin/semel");
    private static final Path JAR = Machine.ROOT.resolve("cli/target/semel.jar");

    /** How a command ended. */
    public record Result(int status, String out, String error) {
        public JsonNode json() {
            assertThat(out).as(error).isNotEmpty();
            return Json.read(out, JsonNode.class);
        }
    }

    private final Process process;
    private final Path out;
    private final Path error;

    public Program(Path folder, Map<String, String> environment, Object... arguments) {
        this(
                Stream.concat(Stream.of("sh", LAUNCHER), Stream.of(arguments))
                        .map(String::valueOf)
                        .toList(),
                folder,
                environment);
    }

    /** A shell that runs the script, with {@code semel} on its path. */
    public static Program shell(Path folder, Map<String, String> environment, String script) {
        Map<String, String> all = new HashMap<>(environment);
        all.put("PATH", LAUNCHER.getParent() + File.pathSeparator + System.getenv("PATH"));
        return new Program(List.of("sh", "-c", script), folder, all);
    }

    private Program(List<String> command, Path folder, Map<String, String> environment) {
        out = Machine.io(() -> Files.createTempFile(folder, "out", ".txt"));
        error = Machine.io(() -> Files.createTempFile(folder, "error", ".txt"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(error.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SEMEL_"));
        builder.environment().put("SEMEL_JAR", JAR.toString());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // Tests are short, and the optimising compiler would take one of two cores.
        builder.environment()
                .put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m" + ClassArchive.options());
        builder.environment().putAll(environment);
        process = Machine.io(builder::start);
    }

    public Result finish() {
        return finish(Duration.ofMinutes(4));
    }

    public Result finish(Duration atMost) {
        if (!Machine.io(() -> process.waitFor(atMost.toSeconds(), TimeUnit.SECONDS))) {
            kill();
            throw new AssertionError("The command did not end: " + output());
        }
        return new Result(
                process.exitValue(),
                Machine.io(() -> Files.readString(out)),
                Machine.io(() -> Files.readString(error)));
    }

    /** SIGTERM. */
    public Result stop() {
        process.destroy();
        return finish();
    }

    /** SIGKILL. */
    public void kill() {
        Machine.io(() -> process.destroyForcibly().waitFor());
    }

    public void signal(String name) {
        Machine.io(() -> new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor());
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String output() {
        return Machine.io(() -> Files.readString(out) + Files.readString(error));
    }
}
