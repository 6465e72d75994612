package dev.semel.providers.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** What is signed: literal text around {@code {body}}, {@code {timestamp}}, {@code {id}} and {@code {url}}. */
public record SignedText(List<String> tokens, String url) {
    public static final String BODY = "{body}";
    public static final String TIMESTAMP = "{timestamp}";
    public static final String ID = "{id}";
    public static final String URL = "{url}";
    private static final Pattern TOKEN = Pattern.compile("\\{[^{}]*}?|[^{]+");

    /** Refuses a bad template with the rest of a sentence. */
    public static SignedText of(String template) {
        List<String> tokens =
                TOKEN.matcher(template).results().map(found -> found.group()).toList();
        if (Collections.frequency(tokens, BODY) != 1
                || !tokens.stream()
                        .allMatch(token -> !token.startsWith("{")
                                || List.of(BODY, TIMESTAMP, ID, URL).contains(token))) {
            throw new IllegalArgumentException("must hold {body} once, and may hold {timestamp}, {id} and {url}");
        }
        return new SignedText(tokens, "");
    }

    public SignedText at(String registeredUrl) {
        return new SignedText(tokens, registeredUrl);
    }

    public boolean holds(String token) {
        return tokens.contains(token);
    }

    List<byte[]> parts(String id, String timestamp, byte[] body) {
        return tokens.stream()
                .map(token -> switch (token) {
                    case BODY -> body;
                    case TIMESTAMP -> timestamp.getBytes(UTF_8);
                    case ID -> id.getBytes(UTF_8);
                    case URL -> url.getBytes(UTF_8);
                    default -> token.getBytes(UTF_8);
                })
                .toList();
    }
}
