package dev.semel.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** How a process presents itself. Empty for one that has ended, even if nobody has reaped it. */
record CommandLine(String program, List<String> arguments) {
    static CommandLine of(ProcessHandle process) {
        try {
            // ProcessHandle.info() would miss the titles that PostgreSQL's workers give themselves.
            String line = Files.readString(Path.of("/proc", Long.toString(process.pid()), "cmdline"), ISO_8859_1);
            List<String> words = List.of(line.split("\0", -1));
            return new CommandLine(words.get(0), words.subList(1, words.size()));
        } catch (IOException noProcEntry) {
            ProcessHandle.Info info = process.info();
            return new CommandLine(
                    info.command().orElse(""), info.arguments().map(List::of).orElse(List.of()));
        }
    }

    boolean isPostgres() {
        return program.equals("postgres") || program.endsWith("/postgres");
    }
}
