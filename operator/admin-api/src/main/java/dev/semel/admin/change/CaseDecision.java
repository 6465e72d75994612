package dev.semel.admin.change;

import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.payloads.PayloadReader;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resolves the cases that were named, or that were open when it was asked for. */
public record CaseDecision(List<String> ids, CaseResolver.Decision decision, String reason)
        implements BookChange<CaseJob.Result> {
    public static final int MOST_CASES = 1_000;

    public CaseDecision {
        if (ids.isEmpty() || ids.size() > MOST_CASES) {
            throw new BadInputException(
                    ids.isEmpty()
                            ? "No open case matches"
                            : "The effect can be shown for at most 1,000 cases at once. Choose fewer, by their IDs, kind or source");
        }
        reason = CaseResolver.requireReason(reason);
    }

    @Override
    public String summary() {
        return "Resolve %s%s: %s"
                .formatted(
                        ids.size() == 1 ? ids.get(0) : ids.size() + " cases",
                        decision == CaseResolver.Decision.NONE ? "" : " with the decision " + decision,
                        reason);
    }

    @Override
    public @Nullable String merchant(ChangeTools tools) {
        Books books = tools.books();
        List<Optional<String>> merchants = books.snapshot(sql -> ids.stream()
                .map(id -> books.cases()
                        .find(sql, id)
                        .flatMap(found -> books.accounts().merchantOf(found.account())))
                .distinct()
                .toList());
        return merchants.size() == 1 ? merchants.get(0).orElse(null) : null;
    }

    @Override
    public CaseJob.Result apply(Sql sql, ChangeTools tools, String operator) {
        List<CaseJob.Outcome> outcomes;
        try (PayloadReader payloads = tools.cases().payloads()) {
            outcomes = ids.stream()
                    .sorted()
                    .map(id -> resolve(sql, tools, operator, id, payloads))
                    .toList();
        }
        long done = outcomes.stream().filter(CaseJob.Outcome::done).count();
        if (done == 0) {
            throw new BadInputException(outcomes.get(0).note());
        }
        return new CaseJob.Result(false, done, outcomes.size() - done, outcomes);
    }

    private CaseJob.Outcome resolve(Sql sql, ChangeTools tools, String operator, String id, PayloadReader payloads) {
        Supplier<Cases.Case> current = () -> tools.books().cases().find(sql, id).orElseThrow();
        Cases.Case found = current.get();
        try {
            String note = sql.attempt(() -> tools.cases()
                    .resolution(found, decision, operator, reason, payloads)
                    .apply(sql));
            return new CaseJob.Outcome(id, found.kind(), current.get().state(), true, note.strip());
        } catch (BadInputException e) {
            return new CaseJob.Outcome(id, found.kind(), found.state(), false, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public List<String> notes(CaseJob.Result result) {
        return result.data().stream()
                .map(outcome -> "%s (%s): %s%s"
                        .formatted(
                                outcome.id(), outcome.kind(), outcome.done() ? "" : "Left as it is. ", outcome.note()))
                .toList();
    }
}
