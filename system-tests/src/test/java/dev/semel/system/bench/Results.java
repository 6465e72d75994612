package dev.semel.system.bench;

import dev.semel.testing.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The benchmark's table. Each row is written at once, so that an interrupted run keeps what it has measured. */
final class Results {
    private static final Path FILE = Machine.ROOT.resolve("system-tests/target/benchmark.md");

    private Results() {}

    static void begin() {
        Machine.io(() -> Files.writeString(FILE, "| Measure | Semel | Against | Ratio |\n|---|---|---|---|\n"));
    }

    static void row(String measure, Runs ours, Runs against) {
        write("| %s | %s | %s | %.2f |%n".formatted(measure, ours, against, ours.median() / against.median()));
    }

    static void row(String measure, Runs ours) {
        write("| %s | %s | | |%n".formatted(measure, ours));
    }

    static void row(String measure, double ours) {
        row(measure, Runs.once(ours));
    }

    private static void write(String line) {
        Machine.io(() -> Files.writeString(FILE, line, StandardOpenOption.APPEND));
    }
}
