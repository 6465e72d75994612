package dev.semel.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that a test starts, kills and starts again. Its output goes on in one file. */
public final class Child implements AutoCloseable {
    /** Many JVMs share two cores, so none gets the optimising compiler. */
    public static final String FRUGAL_JVM =
            "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m -XX:+UseSerialGC -XX:-UsePerfData";

    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroyForcibly)));
    }

    private final ProcessBuilder builder;
    private final Path log;
    private Process process;

    public Child(List<String> command, Map<String, String> environment, Path log) {
        this.log = log;
        builder = new ProcessBuilder(command)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().keySet().removeIf(name -> name.startsWith("SEMEL_"));
        builder.environment().putAll(environment);
    }

    public static String javaTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Runs a program of this machine to its end, and answers with its exit status. */
    public static int run(Object... command) {
        return Machine.io(
                () -> new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor());
    }

    public Child start() {
        process = Machine.io(builder::start);
        RUNNING.add(process);
        return this;
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    public void signal(String name) {
        assertThat(run("sh", "-c", "kill -" + name + " " + process.pid())).isZero();
    }

    public int awaitExit() {
        assertThat(Machine.io(() -> process.waitFor(5, TimeUnit.MINUTES)))
                .as(this::output)
                .isTrue();
        return process.exitValue();
    }

    /** SIGTERM; answers with the exit status. */
    public int stop() {
        process.destroy();
        return awaitExit();
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    public String output() {
        return Machine.io(() -> new String(Files.readAllBytes(log), UTF_8));
    }

    /** Kills it, and keeps the end of its output with the test's. */
    @Override
    public void close() {
        if (process != null) {
            kill();
            List<String> lines = output().lines().toList();
            System.out.println("--- " + log.getFileName() + "\n"
                    + String.join("\n", lines.subList(Math.max(0, lines.size() - 150), lines.size())));
        }
    }
}
