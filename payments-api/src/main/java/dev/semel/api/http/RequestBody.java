package dev.semel.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.semel.common.Json;
import dev.semel.core.Money;
import dev.semel.providers.support.Fields;
import dev.semel.web.Problem;
import io.micronaut.core.naming.NameUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's JSON object. Errors name the field and never quote its value, which may be a card number. */
final class RequestBody {
    private static final int MOST_BYTES = 128 << 10;
    private static final ObjectMapper MAPPER = JsonMapper.builder(Fields.factory(12))
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final ObjectWriter SORTED = MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

    private final JsonNode fields;

    /** An unknown field is refused: a misspelt {@code amount} would otherwise refund everything. */
    RequestBody(byte[] json, Class<? extends Record> shape) {
        List<String> known = Stream.of(shape.getRecordComponents())
                .map(field -> NameUtils.underscoreSeparate(field.getName(), true))
                .toList();
        if (json.length > MOST_BYTES) {
            throw new Problem(413, "The body is larger than 128 KiB");
        }
        try {
            fields = MAPPER.readTree(json);
        } catch (IOException | NumberFormatException e) {
            throw Problem.badField(
                    "body",
                    "must be one JSON object, with each field once"
                            + (e instanceof IOException io ? Json.placeOf(new UncheckedIOException(io)) : ""));
        }
        if (!fields.isObject() && !fields.isMissingNode()) {
            throw Problem.badField("body", "must be a JSON object");
        }
        fields.fieldNames().forEachRemaining(name -> {
            if (!known.contains(name)) {
                throw Problem.badField(
                        name.matches("[A-Za-z_-]{1,40}") ? name : "body",
                        "is not a field of this request, which takes: " + String.join(", ", known));
            }
        });
    }

    String text(String name, int longest) {
        return required(name, optionalText(name, longest));
    }

    @Nullable
    String optionalText(String name, int longest) {
        if (!fields.hasNonNull(name)) {
            return null;
        }
        String text = fields.path(name).textValue();
        if (text == null
                || text.isBlank()
                || text.length() > longest
                || !UTF_8.newEncoder().canEncode(text)
                || text.chars().anyMatch(Character::isISOControl)) {
            throw Problem.badField(
                    name, "must be text of 1 to %d characters, without control characters".formatted(longest));
        }
        return text;
    }

    @Nullable
    Long amount() {
        if (!fields.has("amount")) {
            return null;
        }
        JsonNode amount = fields.path("amount");
        if (!amount.isIntegralNumber()
                || !amount.canConvertToLong()
                || amount.longValue() < 1
                || amount.longValue() > Money.MAX_MINOR_UNITS) {
            throw Problem.badField(
                    "amount", "must be a whole number of minor units, from 1 to 10^15, such as 5000 for 50.00");
        }
        return amount.longValue();
    }

    /** An object that is passed on, as JSON with its names in order. An empty one counts as none. */
    @Nullable
    String object(String name) {
        JsonNode object = fields.path(name);
        if (fields.hasNonNull(name) && !object.isObject()) {
            throw Problem.badField(name, "must be a JSON object");
        }
        if (object.isEmpty()) {
            return null;
        }
        try {
            String json = SORTED.writeValueAsString(object);
            if (!UTF_8.newEncoder().canEncode(json)) {
                throw Problem.badField(name, "holds text that is not Unicode");
            }
            if (CardNumbers.hasIssuedNumber(json)) {
                throw Problem.badField(name, "holds what looks like a card number, which Semel must not handle");
            }
            return json;
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean flag(String name, boolean ifMissing) {
        if (fields.hasNonNull(name) && !fields.path(name).isBoolean()) {
            throw Problem.badField(name, "must be true or false");
        }
        return fields.hasNonNull(name) ? fields.path(name).booleanValue() : ifMissing;
    }

    static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw Problem.badField(name, "is missing");
        }
        return value;
    }
}
