package dev.semel.admin;

import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Reads which cases an operator asks to have retried or resolved. */
final class CaseRequests {
    private CaseRequests() {}

    static CaseJob.Request parse(String action, byte[] json, Books books, Sources sources) {
        if (!action.equals("retry") && !action.equals("resolve")) {
            throw new Problem(404, "No such route");
        }
        CaseSelection body;
        try {
            body = Optional.ofNullable(Json.read(json, CaseSelection.class))
                    .orElseThrow(() -> new UncheckedIOException(new IOException()));
        } catch (UncheckedIOException e) {
            throw Problem.badField(
                    "body",
                    "must be a JSON object with ids, kind, source, all, reason, decision or dry_run" + Json.placeOf(e));
        }
        List<String> ids = requireNonNullElse(body.ids(), List.<String>of()).stream()
                .map(id -> Query.text("ids", String.valueOf(id)))
                .distinct()
                .toList();
        if (ids.isEmpty() != (body.all() || body.kind() != null || body.source() != null)) {
            throw new BadInputException("Name cases by their IDs, or else choose them by kind, by source, or all");
        }
        books.database()
                .snapshot(sql -> ids.stream()
                        .filter(id -> books.cases().find(sql, id).isEmpty())
                        .findFirst())
                .ifPresent(id -> {
                    throw new Problem(404, "No such case: " + id);
                });
        return new CaseJob.Request(
                ids,
                body.kind(),
                body.source() == null ? null : sources.require(body.source()).account(),
                action.equals("resolve") ? CaseResolver.requireReason(body.reason()) : null,
                requireNonNullElse(body.decision(), CaseResolver.Decision.NONE),
                body.dryRun());
    }
}
