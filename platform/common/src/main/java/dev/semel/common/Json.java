package dev.semel.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;

/** Semel's own JSON: snake_case names, ISO 8601 times, and unknown fields passed over so that formats can grow. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static String text(Object value) {
        return new String(bytes(value), UTF_8);
    }

    public static byte[] bytes(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        return read(json.getBytes(UTF_8), type);
    }

    /** For a generic type, give its arguments too: {@code read(json, Page.class, Cases.Case.class)}. */
    public static <T> T read(byte[] json, Class<T> type, Class<?>... arguments) {
        try {
            return MAPPER.readValue(
                    json,
                    arguments.length == 0
                            ? MAPPER.constructType(type)
                            : MAPPER.getTypeFactory().constructParametricType(type, arguments));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a generic type, such as a list of records. */
    public static Object read(String json, Type type) {
        try {
            return MAPPER.readValue(json, MAPPER.constructType(type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Where reading failed, as text to end a sentence with. Jackson's own message would quote the input. */
    public static String placeOf(UncheckedIOException failure) {
        return failure.getCause() instanceof JsonProcessingException cause && cause.getLocation() != null
                ? " (line %d, column %d)"
                        .formatted(
                                cause.getLocation().getLineNr(),
                                cause.getLocation().getColumnNr())
                : "";
    }
}
