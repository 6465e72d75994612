package dev.semel.providers.redaction;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.semel.common.Json;
import dev.semel.providers.support.Fields;
import dev.semel.topics.Topics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies what a {@link Redaction} keeps, in one pass. A kept value is copied byte for byte, so that it reads the same. */
final class RedactedCopy {
    private static final int LONGEST_NAME = 64;
    private static final int LARGEST_COPY = Topics.MAX_RECORD_BYTES - (64 << 10);
    private static final byte[] EMPTY_TEXT = "\"\"".getBytes(US_ASCII);
    private static final byte[] NULL = "null".getBytes(US_ASCII);

    // Only the parser of raw UTF-8 knows byte offsets.
    private static final JsonFactory JSON = Fields.factory(Fields.DEEPEST)
            .rebuild()
            .enable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();

    private final byte[] body;
    private final JsonParser parser;
    private final Redaction rules;
    private final ByteArrayOutputStream copy;

    private RedactedCopy(byte[] body, JsonParser parser, Redaction rules) {
        this.body = body;
        this.parser = parser;
        this.rules = rules;
        this.copy = new ByteArrayOutputStream(body.length);
    }

    static byte[] of(byte[] body, Redaction rules, List<KeptPath> paths) {
        try (JsonParser parser = JSON.createParser(body)) {
            if (parser.nextToken() != JsonToken.START_OBJECT
                    || parser.currentTokenLocation().getByteOffset() < 0) {
                return noteInPlaceOf(body);
            }
            RedactedCopy redacted = new RedactedCopy(body, parser, rules);
            redacted.listedObject(paths);
            // Nulls can outgrow what they replace, and a record that Kafka refuses would hold up the provider's queue.
            boolean fits = redacted.copy.size() <= LARGEST_COPY;
            return parser.nextToken() == null && fits ? redacted.copy.toByteArray() : noteInPlaceOf(body);
        } catch (IOException notJson) {
            return noteInPlaceOf(body);
        }
    }

    /** It is no JSON either, so nothing can take it for an event. */
    private static byte[] noteInPlaceOf(byte[] body) {
        return ("Redacted: " + body.length + " bytes that could not be read as a JSON object").getBytes(US_ASCII);
    }

    private void listedObject(List<KeptPath> paths) throws IOException {
        copy.write('{');
        int empty = copy.size();
        for (String name = nextField(); name != null; name = nextField()) {
            List<KeptPath> further = KeptPath.through(paths, name);
            if (looksLikeAFieldName(name) || !further.isEmpty()) {
                writeName(name, empty);
                value(name, further, true);
            } else {
                parser.skipChildren();
            }
        }
        copy.write('}');
    }

    /** Its keys may be data too, so those that are not kept are left out. */
    private void unlistedObject(Set<String> kept, List<KeptPath> paths) throws IOException {
        copy.write('{');
        int empty = copy.size();
        for (String name = nextField(); name != null; name = nextField()) {
            List<KeptPath> further = KeptPath.through(paths, name);
            if (kept.contains(name) && parser.currentToken().isScalarValue()) {
                writeName(name, empty);
                verbatim();
            } else if (!further.isEmpty()) {
                writeName(name, empty);
                value(name, further, false);
            } else {
                parser.skipChildren();
            }
        }
        copy.write('}');
    }

    /** {@code inListedPart} is false where only a path has led here, so that names count for nothing. */
    private void value(String name, List<KeptPath> paths, boolean inListedPart) throws IOException {
        JsonToken token = parser.currentToken();
        if (endsHere(paths, token)) {
            verbatim();
        } else if (token == JsonToken.START_OBJECT && inListedPart && rules.opens(name)) {
            listedObject(paths);
        } else if (token == JsonToken.START_OBJECT) {
            unlistedObject(inListedPart ? rules.keptInUnlisted(name) : Set.of(), paths);
        } else if (token == JsonToken.START_ARRAY) {
            list(name, paths, inListedPart && (rules.opens(name) || rules.keepsValuesOf(name)));
        } else if (inListedPart && isKept(name, token)) {
            verbatim();
        } else if (inListedPart && token != JsonToken.VALUE_NULL && rules.opens(name)) {
            // As null, a part of the wrong type would pass for a missing one, and a flawed event could be booked.
            copy.writeBytes(EMPTY_TEXT);
        } else {
            copy.writeBytes(NULL);
        }
    }

    private static boolean endsHere(List<KeptPath> paths, JsonToken token) {
        for (KeptPath path : paths) {
            if (path.endsHere() && (path.whole() || token.isScalarValue())) {
                return true;
            }
        }
        return false;
    }

    private boolean isKept(String name, JsonToken token) throws IOException {
        Predicate<String> condition = rules.conditionOn(name);
        return token.isBoolean()
                || rules.keepsValuesOf(name)
                || (condition != null && condition.test(parser.getText()));
    }

    private void list(String name, List<KeptPath> paths, boolean isListed) throws IOException {
        copy.write('[');
        int written = 0;
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
            List<KeptPath> further = paths.isEmpty() ? paths : KeptPath.through(paths, Integer.toString(index));
            boolean isScalar = parser.currentToken().isScalarValue();
            if (further.isEmpty() && !(isListed && (!isScalar || rules.keepsValuesOf(name)))) {
                parser.skipChildren();
                continue;
            }
            // A pointer may name this item by its index, so those left out before it still take their places.
            for (; !further.isEmpty() && written < index; written++) {
                copy.writeBytes((written == 0 ? "null" : ",null").getBytes(US_ASCII));
            }
            if (written++ > 0) {
                copy.write(',');
            }
            value(name, further, isListed);
        }
        copy.write(']');
    }

    private void verbatim() throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isScalarValue() && token != JsonToken.VALUE_STRING) {
            copy.writeBytes(parser.getText().getBytes(US_ASCII));
            return;
        }
        int start = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren().finishToken();
        copy.write(body, start, (int) parser.currentLocation().getByteOffset() - start);
    }

    /** Moves to the value of the object's next field, and answers with its name. */
    private @Nullable String nextField() throws IOException {
        String name = parser.nextFieldName();
        if (name != null) {
            parser.nextToken();
        }
        return name;
    }

    private void writeName(String name, int sizeWhileEmpty) {
        if (copy.size() > sizeWhileEmpty) {
            copy.write(',');
        }
        copy.writeBytes(looksLikeAFieldName(name) ? ('"' + name + '"').getBytes(US_ASCII) : Json.bytes(name));
        copy.write(':');
    }

    /** An email address, a full name or a telephone number that serves as a key does not. */
    private static boolean looksLikeAFieldName(String name) {
        if (name.isEmpty() || name.length() > LONGEST_NAME) {
            return false;
        }
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (!((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (i > 0 && c >= '0' && c <= '9'))) {
                return false;
            }
        }
        return true;
    }
}
