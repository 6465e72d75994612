package dev.semel.database.jobs;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.semel.common.Json;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A piece of long work, with the request and the result of its kind.
 *
 * @param total zero until it is known
 * @param error why it ended badly or, while it runs, what it is waiting for
 */
public record Job<Q, R>(
        String id,
        String kind,
        State state,
        String operator,
        Q request,
        long done,
        long total,
        @Nullable R result,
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

    public boolean is(JobKind<?, ?> other) {
        return kind.equals(other.name());
    }

    /** Gives a {@code Job<?, ?>} its types, by reading its request and result as the records of its kind. */
    public <A, B> Job<A, B> as(JobKind<A, B> own) {
        if (!is(own)) {
            throw new IllegalArgumentException("Job %s is of kind %s, not %s".formatted(id, kind, own.name()));
        }
        return new Job<>(
                id,
                kind,
                state,
                operator,
                Json.read(Json.bytes(request), own.request()),
                done,
                total,
                result == null ? null : Json.read(Json.bytes(result), own.result()),
                error,
                createdAt,
                updatedAt);
    }

    /** As it is read from its table: the request and the result are still JSON. */
    @SuppressWarnings("unchecked")
    static final Class<Job<?, ?>> STORED = (Class<Job<?, ?>>) (Class<?>) Job.class;

    static final String FIELDS =
            "id, kind, state, operator, request, done, total, result, error, created_at, updated_at";
}
