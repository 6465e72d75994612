package dev.semel.common;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;

/** JSON that is stored and shown as it was written, and that no code looks into. */
public record RawJson(@JsonValue @JsonRawValue String text) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static RawJson of(JsonNode value) {
        return new RawJson(value.toString());
    }
}
