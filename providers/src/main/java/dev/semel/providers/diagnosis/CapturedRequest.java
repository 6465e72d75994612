package dev.semel.providers.diagnosis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.BadInputException;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a request as people capture it: HTTP's own text, JSON with its headers and body, or the body alone. */
public final class CapturedRequest {
    private static final Pattern REQUEST_LINE = Pattern.compile("[A-Z]+ \\S+( HTTP/[\\d.]+)?");
    /** HTTP/2's pseudo-headers begin with a colon. */
    private static final Pattern HEADER = Pattern.compile("(:?[\\w-]+) *:(.*)", Pattern.DOTALL);

    private static final Pattern BLANK_LINE = Pattern.compile("\\r?\\n[ \\t]*\\r?\\n");
    private static final Pattern CHUNK = Pattern.compile("(?:\\r?\\n)?(\\p{XDigit}{1,6})\\r?\\n");
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    private CapturedRequest() {}

    public static Request parse(byte[] capture) {
        // One character for each byte, so that the body comes out as it went in.
        String text = new String(capture, ISO_8859_1).replaceFirst("^(" + BYTE_ORDER_MARK + ")?\\s*", "");
        if (text.isEmpty()) {
            throw new BadInputException("The captured request is empty.");
        }
        if (text.indexOf('\0') >= 0) {
            throw new BadInputException("The captured request is not UTF-8 text; save it as UTF-8.");
        }
        String first = text.lines().findFirst().orElse("").strip();
        if (REQUEST_LINE.matcher(first).matches() || HEADER.matcher(first).matches()) {
            return message(text);
        }
        return wrapped(text.getBytes(ISO_8859_1)).orElseGet(() -> new Request(Map.of(), capture));
    }

    private static Optional<Request> wrapped(byte[] json) {
        ObjectNode capture;
        try {
            capture = Fields.parse(json).copy();
        } catch (UnreadableException e) {
            return Optional.empty();
        }
        if (!capture.path("headers").isObject() || !capture.has("body")) {
            return Optional.empty();
        }
        if (!capture.path("body").isTextual()) {
            throw new BadInputException(
                    "The captured body was parsed, so its bytes are lost. Capture it as one string.");
        }
        Map<String, String> headers = new HashMap<>();
        capture.path("headers")
                .properties()
                .forEach(header -> headers.put(
                        header.getKey(),
                        header.getValue().isArray()
                                ? header.getValue()
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .collect(Collectors.joining(","))
                                : header.getValue().asText()));
        return Optional.of(new Request(headers, capture.path("body").asText().getBytes(UTF_8)));
    }

    private static Request message(String text) {
        String[] parts = BLANK_LINE.split(text, 2);
        if (parts.length < 2) {
            throw new BadInputException("The captured request needs a blank line between its headers and its body.");
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<String> lines = parts[0].lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher header = HEADER.matcher(lines.get(i));
            if (header.matches()) {
                headers.merge(header.group(1), header.group(2).strip(), (earlier, later) -> earlier + "," + later);
            } else if (i > 0 || !REQUEST_LINE.matcher(lines.get(i)).matches()) {
                throw new BadInputException("Line " + (i + 1)
                        + " of the captured request is not a header, and no blank line comes before it.");
            }
        }
        String body = "chunked".equalsIgnoreCase(headers.get("Transfer-Encoding")) ? unchunked(parts[1]) : parts[1];
        return new Request(
                headers,
                asSent(body, headers.getOrDefault("Content-Length", "")).getBytes(ISO_8859_1));
    }

    /** Most tools have already joined the chunks, and left the header. */
    private static String unchunked(String body) {
        StringBuilder joined = new StringBuilder();
        Matcher chunk = CHUNK.matcher(body);
        while (chunk.lookingAt()) {
            int end = chunk.end() + Integer.parseInt(chunk.group(1), 16);
            if (end == chunk.end()) {
                return joined.toString();
            }
            if (end > body.length()) {
                break;
            }
            joined.append(body, chunk.end(), end);
            chunk.region(end, body.length());
        }
        return body;
    }

    /** Undoes what an editor did to the file's line ends, where the stated length shows that it did. */
    private static String asSent(String body, String length) {
        int sent = length.matches("\\d{1,9}") ? Integer.parseInt(length) : body.length();
        return Stream.of(body, body.replace("\r\n", "\n"))
                .filter(candidate ->
                        candidate.length() >= sent && candidate.substring(sent).isBlank())
                .map(candidate -> candidate.substring(0, sent))
                .findFirst()
                .orElse(body);
    }
}
