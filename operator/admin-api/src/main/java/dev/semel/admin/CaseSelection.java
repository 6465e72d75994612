package dev.semel.admin;

import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.web.Query;
import io.swagger.v3.oas.annotations.media.Schema;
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
        @Schema(defaultValue = "false") boolean all,
        @Nullable String reason,
        CaseResolver.@Nullable Decision decision,
        @Schema(defaultValue = "false") boolean dryRun) {
    /** The distinct IDs, which are none if the cases are chosen by a filter. */
    List<String> checkedIds() {
        List<String> named = requireNonNullElse(ids, List.<String>of()).stream()
                .map(id -> Query.text("ids", String.valueOf(id)))
                .distinct()
                .toList();
        if (named.isEmpty() != (all || kind != null || source != null)) {
            throw new BadInputException("Name cases by their IDs, or else choose them by kind, by source, or all");
        }
        return named;
    }
}
