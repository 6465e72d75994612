package dev.semel.repair.replay;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.semel.common.BadInputException;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Topics;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What to replay, and where to. Without a topic or the handler it goes into the ledger.
 *
 * @param until exclusive
 * @param type an event type, or its beginning and a star
 * @param payment any identifier of one payment
 * @param toOffset inclusive
 * @param handler the one handler to send to, where several would take the records
 * @param again whether to copy records that the target topic holds already
 * @param preview the ID of the dry run that this replay confirms
 */
public record ReplayRequest(
        Origin from,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable String source,
        @Nullable String type,
        @Nullable String payment,
        @Nullable Integer partition,
        @Nullable Long fromOffset,
        @Nullable Long toOffset,
        @Nullable String toTopic,
        boolean toHandler,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String handler,
        boolean dryRun,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) @Schema(defaultValue = "false")
        boolean again,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String preview) {

    public enum Origin {
        CLEAN,
        RAW,
        CHANGES;

        @com.fasterxml.jackson.annotation.JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** This dry run's request for real. It ends where the dry run did, as later events were not previewed. */
    public ReplayRequest confirming(@Nullable String previewId, Instant previewedAt) {
        return with(until == null || until.isAfter(previewedAt) ? previewedAt : until, false, previewId);
    }

    public ReplayRequest asDryRun() {
        return with(until, true, null);
    }

    public boolean changesLedger() {
        return !dryRun && !toHandler && toTopic == null;
    }

    private ReplayRequest with(@Nullable Instant end, boolean isDryRun, @Nullable String previewId) {
        return new ReplayRequest(
                from,
                since,
                end,
                source,
                type,
                payment,
                partition,
                fromOffset,
                toOffset,
                toTopic,
                toHandler,
                handler,
                isDryRun,
                again,
                previewId);
    }

    /** Throws {@link BadInputException} for options that contradict each other. */
    public void check(Topics topics, Sources sources) {
        require(since == null || until == null || since.isBefore(until), "since must be before until");
        require(partition != null || (fromOffset == null && toOffset == null), "An offset needs its partition");
        require(
                fromOffset == null || toOffset == null || fromOffset <= toOffset,
                "The first offset lies after the last");
        require(toTopic == null || !toHandler, "Replay to a topic or to the handler, not both");
        require(
                !again || toTopic != null,
                "Only a replay to a topic can be sent again. The handler is always sent the whole range");
        require(handler == null || toHandler, "A handler can be named only in a replay to the handler");
        require(
                from != Origin.CHANGES || toTopic != null || toHandler,
                "Payment changes can only be replayed to a topic or to the merchants' webhooks");
        require(from != Origin.CHANGES || type == null, "Payment changes have no event type");

        if (source != null) {
            sources.require(source);
        }
        if (toTopic != null) {
            require(
                    toTopic.matches("[A-Za-z0-9][\\w.-]{0,248}"),
                    "A topic's name is up to 249 letters, digits, dots, hyphens and underscores");
            require(
                    !List.of(
                                    topics.raw(),
                                    topics.clean(),
                                    topics.repeats(),
                                    topics.changes(),
                                    topics.activity(),
                                    topics.roleHealth(),
                                    topics.forwardLog(),
                                    topics.dedupChangelog())
                            .contains(toTopic),
                    "That topic is Semel's own, and every one of its readers would get the replay. Name another.");
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new BadInputException(otherwise);
        }
    }

    String topic(Topics topics) {
        return switch (from) {
            case CLEAN -> topics.clean();
            case RAW -> topics.raw();
            case CHANGES -> topics.changes();
        };
    }
}
