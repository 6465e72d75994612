package dev.semel.api.idempotency;

import dev.semel.web.Problem;
import java.util.List;

/** The {@code Idempotency-Key} header, bare or as a quoted string. */
public final class IdempotencyKey {
    public static final String HEADER = "Idempotency-Key";
    private static final int LONGEST = 255;

    private IdempotencyKey() {}

    /** Takes every value that the header was given, and answers 400 unless they are one usable key. */
    public static String parse(List<String> values) {
        if (values.size() != 1) {
            throw Problem.badField(
                    HEADER,
                    values.isEmpty()
                            ? "is required. Choose one for each intention, and send it again with every retry."
                            : "is given twice");
        }
        String given = values.get(0).strip();
        String key = given.startsWith("\"") ? unquote(given) : given;
        if (key.isBlank() || key.length() > LONGEST || !key.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw Problem.badField(HEADER, "must be 1 to 255 printable ASCII characters");
        }
        return key;
    }

    private static String unquote(String quoted) {
        StringBuilder key = new StringBuilder();
        for (int i = 1; i < quoted.length(); i++) {
            char c = quoted.charAt(i);
            if (c == '"') {
                if (i == quoted.length() - 1) {
                    return key.toString();
                }
                break;
            }
            if (c == '\\' && !quoted.startsWith("\"", i + 1) && !quoted.startsWith("\\", i + 1)) {
                break;
            }
            key.append(c == '\\' ? quoted.charAt(++i) : c);
        }
        throw Problem.badField(
                HEADER, "begins with a quote, so it must end with one, and escape any quote or backslash inside");
    }
}
