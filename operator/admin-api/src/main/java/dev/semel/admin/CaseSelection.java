package dev.semel.admin;

import dev.semel.ledger.cases.CaseKind;
import dev.semel.repair.cases.CaseResolver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cases to retry or resolve: either {@code ids}, or the open ones by kind, by source, or all.
 *
 * @param reason why they are resolved. Resolving requires it
 * @param decision what resolving them books
 */
public record CaseSelection(
        @Nullable List<String> ids,
        @Nullable CaseKind kind,
        @Nullable String source,
        boolean all,
        @Nullable String reason,
        CaseResolver.@Nullable Decision decision,
        boolean dryRun) {}
