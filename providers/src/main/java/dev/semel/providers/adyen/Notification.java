package dev.semel.providers.adyen;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.semel.config.Mode;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits a request into its items. Their signatures lie inside them, so this runs before anything is known to be
 * authentic: it streams, and keeps only the fields that are used. Verifying and booking share this one reader, so they
 * cannot disagree on what a body says.
 */
final class Notification {
    /** Enough to verify, and then keep, an authentic item that is nested too deep to be booked. */
    private static final int DEEPEST_VERIFIED = 10_000;
    /** Adyen sends one item, or up to six in SOAP. */
    private static final int MOST_ITEMS = 1_000;

    /** Adyen has three operations to offer. */
    private static final int MOST_WORDS = 16;

    private static final JsonFactory JSON = Fields.factory(DEEPEST_VERIFIED)
            .rebuild()
            // Only the parser of raw UTF-8 knows byte offsets.
            .enable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();
    private static final String WRAPPER = "NotificationRequestItem";

    private record Found(Map<String, String> fields, int depth, int start, int end) {}

    private final byte[] body;
    private final JsonParser parser;
    private final List<Found> found = new ArrayList<>();
    private String live = "";
    private int depth;

    private Notification(byte[] body, JsonParser parser) {
        this.body = body;
        this.parser = parser;
    }

    static List<Item> parse(byte[] body) {
        try (JsonParser parser = JSON.createParser(body)) {
            return new Notification(body, parser).items();
        } catch (IOException e) {
            throw new UnreadableException("the body is not JSON");
        }
    }

    private List<Item> items() throws IOException {
        require(parser.nextToken() == JsonToken.START_OBJECT, "the body is not a JSON object");
        require(parser.currentTokenLocation().getByteOffset() >= 0, "the body is not UTF-8");
        while (nextField()) {
            if (parser.currentName().equals("notificationItems") && parser.hasToken(JsonToken.START_ARRAY)) {
                require(found.isEmpty(), "notificationItems is given twice");
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    readWrapper();
                }
            } else if (parser.currentName().equals("live")
                    && parser.currentToken().isScalarValue()) {
                live = parser.getText();
            } else {
                skip();
            }
        }
        require(parser.nextToken() == null, "text follows the JSON object");
        require(!found.isEmpty(), "notificationItems is missing or empty");
        Mode mode = live.equals("true") || live.equals("false") ? Mode.of(live.equals("true")) : null;
        return found.stream()
                .map(item -> new Item(
                        item.fields(),
                        mode,
                        Math.max(depth, item.depth()),
                        found.size() == 1 ? body : alone(item, mode)))
                .toList();
    }

    private void readWrapper() throws IOException {
        require(parser.hasToken(JsonToken.START_OBJECT), "an item is not an object");
        require(found.size() < MOST_ITEMS, "notificationItems holds more than " + MOST_ITEMS + " items");
        int start = (int) parser.currentTokenLocation().getByteOffset();
        Map<String, String> fields = new HashMap<>();
        int outerDepth = depth;
        while (nextField()) {
            if (parser.currentName().equals(WRAPPER) && parser.hasToken(JsonToken.START_OBJECT)) {
                require(fields.isEmpty(), WRAPPER + " is given twice");
                readFields("", fields);
            } else {
                skip();
            }
        }
        found.add(new Found(
                fields, depth, start, (int) parser.currentTokenLocation().getByteOffset() + 1));
        depth = outerDepth;
    }

    private void readFields(String prefix, Map<String, String> fields) throws IOException {
        while (nextField()) {
            String name = prefix + parser.currentName();
            if (parser.hasToken(JsonToken.START_OBJECT) && (name.equals("amount") || name.equals("additionalData"))) {
                keep(name, "", fields);
                readFields(name + ".", fields);
            } else if (name.equals(Item.METHOD) || name.equals(Item.OPERATIONS)) {
                fields.put(name, words());
            } else if (Item.USED.contains(name) && (name.contains(".") == !prefix.isEmpty())) {
                require(parser.currentToken().isScalarValue(), name + " is not a single value");
                keep(name, parser.hasToken(JsonToken.VALUE_NULL) ? "" : parser.getText(), fields);
            } else {
                skip();
            }
        }
    }

    /** A text, or the first texts of a list joined by commas. These fields are hints, so no shape refuses a request. */
    private String words() throws IOException {
        if (!parser.hasToken(JsonToken.START_ARRAY)) {
            return word();
        }
        List<String> words = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            String word = word();
            if (words.size() < MOST_WORDS) {
                words.add(word);
            }
        }
        return String.join(",", words);
    }

    private String word() throws IOException {
        String text = parser.hasToken(JsonToken.VALUE_STRING) ? parser.getText() : "";
        skip();
        return text;
    }

    /** A downstream reader might take the other of two values, which the signature does not cover. */
    private static void keep(String name, String value, Map<String, String> fields) {
        require(fields.put(name, value) == null, name + " is given twice");
    }

    /** Moves to the value of the object's next field. */
    private boolean nextField() throws IOException {
        return parser.nextToken() == JsonToken.FIELD_NAME && parser.nextToken() != null;
    }

    private void skip() throws IOException {
        int open = parser.currentToken().isStructStart() ? 1 : 0;
        while (open > 0) {
            depth = Math.max(depth, parser.getParsingContext().getNestingDepth());
            JsonToken token = parser.nextToken();
            open += (token.isStructStart() ? 1 : 0) - (token.isStructEnd() ? 1 : 0);
        }
    }

    private byte[] alone(Found item, @Nullable Mode mode) {
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        String opening = mode == null ? "{" : "{\"live\":\"" + live + "\",";
        envelope.writeBytes((opening + "\"notificationItems\":[").getBytes(UTF_8));
        envelope.write(body, item.start(), item.end() - item.start());
        envelope.writeBytes("]}".getBytes(UTF_8));
        return envelope.toByteArray();
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new UnreadableException(problem);
        }
    }
}
