package dev.semel.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs a short-lived program to its end. */
final class Command {
    private Command() {}

    /** A builder whose program sees none of this process's environment, which may hold secrets or PG settings. */
    static ProcessBuilder of(List<String> arguments) {
        ProcessBuilder builder =
                new ProcessBuilder(arguments).directory(new File("/")).redirectErrorStream(true);
        builder.environment().keySet().retainAll(Set.of("PATH", "LD_LIBRARY_PATH"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    static Result run(String... arguments) throws IOException {
        return run(of(List.of(arguments)), "");
    }

    static Result run(ProcessBuilder builder, String input) throws IOException {
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        try (InputStream stdout = process.getInputStream()) {
            String output = new String(stdout.readAllBytes(), UTF_8).strip();
            return new Result(process.onExit().join().exitValue() == 0, output);
        }
    }

    /** The directories on PATH, in order. */
    static List<Path> searchPath(Map<String, String> environment) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(environment.getOrDefault("PATH", ""))
                .map(Path::of)
                .filter(Path::isAbsolute)
                .toList();
    }

    record Result(boolean succeeded, String output) {
        String orFail(String whatFailed) {
            if (!succeeded) {
                throw new EmbeddedException(whatFailed + ": " + complaintIn(output));
            }
            return output;
        }
    }

    /** The line most likely to say what went wrong. */
    static String complaintIn(String output) {
        return output.lines()
                .filter(line -> line.contains("FATAL") || line.contains("PANIC") || line.contains("error"))
                .findFirst()
                .or(() -> output.lines().reduce((earlier, later) -> later))
                .orElse("it gave no reason");
    }
}
