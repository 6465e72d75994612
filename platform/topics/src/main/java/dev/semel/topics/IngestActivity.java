package dev.semel.topics;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.semel.config.ReloadState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one ingest instance has seen since it started: a record on the activity topic, as JSON. Ingest has no database,
 * so this is how the operator API learns of it.
 */
public record IngestActivity(
        int format,
        String instance,
        Instant startedAt,
        Instant at,
        List<SourceActivity> sources,
        ReloadState configuration) {
    public static final int FORMAT = 2;
    public static final ReportTopic<IngestActivity> TOPIC =
            new ReportTopic<>(Topics::activity, IngestActivity.class, report -> report.format() == FORMAT);

    /**
     * One source's counts. The times of last use outlast a restart, and the rest do not.
     *
     * @param refused requests answered 401, by reason
     * @param unavailable requests answered 503
     * @param recentRefusals the last few for each reason, newest first
     */
    public record SourceActivity(
            String source,
            long accepted,
            Map<String, Long> refused,
            long unavailable,
            @Nullable Instant lastAcceptedAt,
            List<SecretUse> secrets,
            List<RecentRefusal> recentRefusals) {}

    /**
     * When one of a source's secrets last verified a request.
     *
     * @param id matches the secret between instances and across edits. It is a short digest, so no API shows it.
     * @param place in the source's list, from 1
     * @param watchedSince how far back a missing {@code lastUsedAt} means that it was not used
     */
    public record SecretUse(
            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String id,

            int place,
            @Nullable String name,
            @Nullable Instant expiresAt,
            @Nullable Instant lastUsedAt,
            Instant watchedSince) {

        /** Adds what another instance knows of the same secret. */
        public SecretUse and(SecretUse other) {
            return new SecretUse(
                    id,
                    place,
                    name,
                    expiresAt,
                    latest(lastUsedAt, other.lastUsedAt),
                    watchedSince.isBefore(other.watchedSince) ? watchedSince : other.watchedSince);
        }

        public SecretUse withoutId() {
            return new SecretUse(null, place, name, expiresAt, lastUsedAt, watchedSince);
        }
    }

    /** Holds nothing of the request but its size. */
    public record RecentRefusal(Instant at, String reason, String detail, int bytes) {
        public static final Comparator<RecentRefusal> NEWEST_FIRST =
                Comparator.comparing(RecentRefusal::at).reversed();
    }

    public static @Nullable Instant latest(@Nullable Instant first, @Nullable Instant second) {
        return first == null || (second != null && second.isAfter(first)) ? second : first;
    }
}
