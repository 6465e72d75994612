package dev.semel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.Json;
import java.io.PrintStream;
import java.util.regex.Pattern;

/** Standard output and error. Text from a provider or a merchant cannot move the cursor or change its direction. */
final class Terminal {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");
    private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);
    private static final PrintStream ERROR = new PrintStream(System.err, true, UTF_8);

    private Terminal() {}

    static String safe(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    static void line(String text) {
        OUT.println(safe(text));
    }

    /** Semel's own text, of several lines. */
    static void lines(String text) {
        text.lines().forEach(Terminal::line);
    }

    /** The escapes are JSON's own, so the value is the same. */
    static void json(Object value) {
        line(Json.text(value));
    }

    static void note(String text) {
        text.lines().forEach(line -> ERROR.println(safe(line)));
    }

    static void error(String text) {
        note("semel: " + text);
    }

    /** Whether the reader has gone, as after {@code | head}. */
    static boolean isClosed() {
        return System.out.checkError();
    }
}
