package dev.semel.admin.approval;

import dev.semel.admin.change.ChangeKind;
import dev.semel.admin.change.Effect;
import dev.semel.common.RawJson;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change that needs a second person, and what came of it.
 *
 * @param merchant null if it may concern any
 * @param request the change's own fields. An erasure's and a replay's are removed when the request ends
 * @param effect null until it has been worked out
 * @param note why it was rejected or refused
 * @param result of a change that was made at once
 * @param jobId the job that makes a longer change, which starts with the approval
 */
public record Approval(
        String id,
        ChangeKind kind,
        ApprovalState state,
        String summary,
        @Nullable String merchant,
        @Schema(implementation = Object.class) @Nullable RawJson request,
        @Nullable Effect effect,
        String askedBy,
        Instant askedAt,
        Instant expiresAt,
        @Nullable String decidedBy,
        @Nullable Instant decidedAt,
        @Nullable String note,
        @Schema(implementation = Object.class) @Nullable RawJson result,
        @Nullable String jobId) {}
