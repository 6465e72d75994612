package dev.semel.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.Json;
import java.io.PrintStream;
import java.util.regex.Pattern;

/** Standard output and error. Control characters are escaped, so that a provider's or a merchant's text cannot steer the terminal. */
public final class Terminal {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");
    private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);
    private static final PrintStream ERROR = new PrintStream(System.err, true, UTF_8);

    private Terminal() {}

    public static String safe(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    public static void line(String text) {
        OUT.println(safe(text));
    }

    /** Semel's own text, of several lines. */
    public static void lines(String text) {
        text.lines().forEach(Terminal::line);
    }

    /** Control characters get escapes that JSON understands, so the value stays the same. */
    public static void json(Object value) {
        line(Json.text(value));
    }

    /** Writes to standard error. */
    public static void note(String text) {
        text.lines().forEach(line -> ERROR.println(safe(line)));
    }

    /** Whether the reader has gone, as after {@code | head}. */
    public static boolean isClosed() {
        return System.out.checkError();
    }
}
