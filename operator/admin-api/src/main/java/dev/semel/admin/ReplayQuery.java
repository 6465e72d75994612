package dev.semel.admin;

import dev.semel.providers.source.Sources;
import dev.semel.repair.replay.ReplayRequest;
import dev.semel.topics.Topics;
import io.micronaut.http.annotation.QueryValue;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What to replay, and where to. Without a topic or the handler, it goes into the ledger.
 *
 * @param from the topic to read
 * @param since a date, a time, or a span before now
 * @param until like since. A date runs through its end
 * @param type an event type, or its beginning and a star
 * @param payment any identifier of one payment
 * @param handler with to_handler, only this source's handler, or this webhook as in {@code shop:shipping}
 * @param again also copy the records that the topic holds already
 */
public record ReplayQuery(
        @QueryValue(defaultValue = "clean") ReplayRequest.Origin from,
        @QueryValue @Nullable String since,
        @QueryValue @Nullable String until,
        @QueryValue(defaultValue = "UTC") String zone,
        @QueryValue @Nullable String source,
        @QueryValue @Nullable String type,
        @QueryValue @Nullable String payment,

        @QueryValue @Schema(minimum = "0", maximum = "999") @Nullable
        Integer partition,

        @QueryValue @Nullable Long fromOffset,
        @QueryValue @Nullable Long toOffset,
        @QueryValue @Nullable String toTopic,
        @QueryValue boolean toHandler,
        @QueryValue @Nullable String handler,
        @QueryValue boolean dryRun,
        @QueryValue boolean again) {
    public ReplayRequest request(Topics topics, Sources sources, Instant now) {
        TimeRange range = TimeRange.of(since, until, zone, now);
        ReplayRequest request = new ReplayRequest(
                from,
                range.since(),
                range.until(),
                source,
                type,
                payment,
                partition,
                fromOffset,
                toOffset,
                toTopic,
                toHandler,
                handler,
                dryRun,
                again,
                null);
        request.check(topics, sources);
        return request;
    }
}
