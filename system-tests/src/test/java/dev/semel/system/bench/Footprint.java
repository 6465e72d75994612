package dev.semel.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.Threads;
import dev.semel.system.rig.Deployment;
import dev.semel.system.upgrade.Release;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a new installation with its embedded servers costs while nothing happens, and how soon a command prints. */
final class Footprint {
    private static final Duration SETTLING = Duration.ofSeconds(75);
    private static final Duration WINDOW = Duration.ofSeconds(30);

    private Footprint() {}

    static void measure() throws IOException, InterruptedException {
        try (Deployment semel = Deployment.embedded()) {
            semel.environment().put("JAVA_OPTS", "");
            semel.start();
            semel.book(StripeEvents.paid("evt_first", "pi_first", 100));
            idle(semel);
            commands(semel);
        }
    }

    private static void idle(Deployment semel) throws IOException {
        ProcessHandle own = ProcessHandle.of(semel.program().pid()).orElseThrow();
        ProcessHandle postgres = ProcessHandle.of(
                        Long.parseLong(Files.readAllLines(semel.folder().resolve("data/postgres/data/postmaster.pid"))
                                .get(0)))
                .orElseThrow();
        Threads.sleep(SETTLING);
        Runs ofSemel = new Runs();
        Runs ofPostgres = new Runs();
        for (int i = 0; i < 3; i++) {
            Map<ProcessHandle, Double> before = Stream.concat(Stream.of(own, postgres), postgres.children())
                    .collect(Collectors.toMap(process -> process, Footprint::cpuSeconds));
            Threads.sleep(WINDOW);
            ToDoubleFunction<ProcessHandle> percent =
                    process -> Math.max(0, cpuSeconds(process) - before.get(process)) * 100 / WINDOW.toSeconds();
            ofSemel.add(percent.applyAsDouble(own));
            ofPostgres.add(before.keySet().stream()
                    .filter(process -> !process.equals(own))
                    .mapToDouble(percent)
                    .sum());
        }
        Results.row("Percent of a core while idle, with the embedded broker", ofSemel);
        Results.row("The same, of the embedded PostgreSQL", ofPostgres);
        Results.row("Resident MB while idle", residentMegabytes(own.pid()));
    }

    private static void commands(Deployment semel) throws IOException, InterruptedException {
        Path release = Release.checkout();
        Runs ours = new Runs();
        Runs released = new Runs();
        millisToPrint(semel, Machine.ROOT);
        for (int i = 0; i < 7; i++) {
            ours.add(millisToPrint(semel, Machine.ROOT));
            released.add(millisToPrint(semel, release));
        }
        Results.row("Milliseconds until semel balances prints, against the first release's command", ours, released);
    }

    private static double millisToPrint(Deployment semel, Path checkout) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                "sh", checkout + "/cli/src/main/bin/semel", "balances", "--data", semel.folder() + "/data");
        command.environment().put("SEMEL_JAR", checkout + "/cli/target/semel.jar");
        long start = System.nanoTime();
        Process process = command.start();
        assertThat(process.getInputStream().read()).isPositive();
        double millis = (System.nanoTime() - start) / 1e6;
        assertThat(process.waitFor()).isZero();
        return millis;
    }

    /** Nothing for a process that has ended. */
    static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
    }

    static double residentMegabytes(long pid) {
        return Machine.io(() -> Files.readAllLines(Path.of("/proc/" + pid + "/status"))).stream()
                        .filter(line -> line.startsWith("VmRSS"))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum()
                / 1024.0;
    }
}
