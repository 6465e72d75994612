package dev.semel.providers.signature;

import static java.util.Objects.requireNonNullElse;

import dev.semel.providers.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The values in a header that follow a prefix, such as each {@code v1=} of {@code t=1,v1=a,v1=b}. */
public record HeaderField(String header, String prefix) {

    public List<String> valuesIn(Request request) {
        String text = requireNonNullElse(request.header(header), "");
        List<String> values = new ArrayList<>();
        int at = 0;
        while (at < text.length()) {
            int start = at + prefix.length();
            int end = text.startsWith(prefix, at) ? endOfPart(text, start) : start;
            if (end > start) {
                values.add(text.substring(start, end));
            }
            at = (end > start ? end : endOfPart(text, at)) + 1;
        }
        return values;
    }

    private static int endOfPart(String text, int start) {
        int end = start;
        while (end < text.length() && !separates(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static boolean separates(char character) {
        return character <= ' ' || character == ',' || character == ';';
    }

    void write(String text, String separator, Map<String, String> headers) {
        headers.merge(header, prefix + text, (first, second) -> first + separator + second);
    }

    /** Ends a sentence that says what is not there. */
    String place() {
        return (prefix.isEmpty() ? "" : "after " + prefix.strip() + " ") + "in the header " + header;
    }
}
