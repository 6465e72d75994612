package dev.semel.database.jobs;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.database.Row;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A piece of long work.
 *
 * @param total zero until it is known
 * @param error why it ended badly or, while it runs, what it is waiting for
 */
public record Job(
        String id,
        String kind,
        State state,
        String operator,
        JsonNode request,
        long done,
        long total,
        @Nullable JsonNode result,
        @Nullable String error,
        Instant createdAt,
        Instant updatedAt) {
    public enum State {
        RUNNING,
        DONE,
        CANCELED,
        /** Its input is unusable. */
        REFUSED,
        FAILED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static final String FIELDS =
            "id, kind, state, operator, request, done, total, result, error, created_at, updated_at";

    static Job read(Row row) {
        String result = row.optionalText("result");
        return new Job(
                row.text("id"),
                row.text("kind"),
                row.constant("state", State.class),
                row.text("operator"),
                Json.read(row.text("request"), JsonNode.class),
                row.number("done"),
                row.number("total"),
                result == null ? null : Json.read(result, JsonNode.class),
                row.optionalText("error"),
                row.time("created_at"),
                row.time("updated_at"));
    }
}
