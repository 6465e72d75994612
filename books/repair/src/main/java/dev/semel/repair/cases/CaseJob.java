package dev.semel.repair.cases;

import dev.semel.common.BadInputException;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.payloads.PayloadReader;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job that retries or resolves cases, one or many. */
public record CaseJob(Books books, CaseResolver resolver) implements JobHandler {
    public static final JobKind<Request, Result> KIND = new JobKind<>("cases", Request.class, Result.class);

    private static final int LISTED = 1_000;
    private static final int PAGE = 100;

    /** Either {@code ids}, or all cases that are open now and match the filters. Without a reason they are retried. */
    public record Request(
            List<String> ids,
            @Nullable CaseKind kind,
            @Nullable String account,
            @Nullable String reason,
            CaseResolver.Decision decision,
            boolean dryRun) {}

    public record Outcome(String id, CaseKind kind, CaseState state, boolean done, String note) {}

    public record Result(boolean dryRun, long done, long refused, List<Outcome> data) {
        Result plus(Outcome outcome) {
            return new Result(
                    dryRun,
                    done + (outcome.done() ? 1 : 0),
                    refused + (outcome.done() ? 0 : 1),
                    data.size() < LISTED
                            ? Stream.concat(data.stream(), Stream.of(outcome)).toList()
                            : data);
        }
    }

    private record Progress(String after, long total, Result result) {}

    @Override
    public Result run(RunningJob job) {
        Request request = job.request(Request.class);
        Function<String, List<String>> remaining = after -> request.ids().isEmpty()
                ? books.snapshot(sql -> Cases.openIds(
                        sql, request.kind(), request.account(), job.job().createdAt(), after, PAGE))
                : request.ids().stream()
                        .sorted()
                        .filter(id -> id.compareTo(after) > 0)
                        .limit(PAGE)
                        .toList();
        Progress progress = job.checkpoint(Progress.class)
                .orElseGet(() -> new Progress("", total(request), new Result(request.dryRun(), 0, 0, List.of())));
        try (PayloadReader payloads = resolver.payloads()) {
            for (List<String> ids = remaining.apply(progress.after());
                    !ids.isEmpty();
                    ids = remaining.apply(progress.after())) {
                for (String id : ids) {
                    job.progress(progress.result().done() + progress.result().refused(), progress.total());
                    progress = new Progress(
                            id,
                            progress.total(),
                            progress.result().plus(handle(id, request, job.job().operator(), payloads)));
                }
                Progress saved = progress;
                books.run(sql -> job.save(sql, saved));
            }
        }
        return progress.result();
    }

    private long total(Request request) {
        return !request.ids().isEmpty()
                ? request.ids().size()
                : books.snapshot(Cases::countOpen).entrySet().stream()
                        .filter(count -> request.kind() == null || count.getKey() == request.kind())
                        .mapToLong(Map.Entry::getValue)
                        .sum();
    }

    private Outcome handle(String id, Request request, String operator, PayloadReader payloads) {
        Supplier<Cases.Case> current =
                () -> books.snapshot(sql -> books.cases().find(sql, id).orElseThrow());
        Cases.Case found = current.get();
        try {
            String note = request.reason() == null
                    ? resolver.retry(found, operator, request.dryRun(), payloads)
                    : resolver.resolve(
                            found, request.decision(), operator, request.reason(), request.dryRun(), payloads);
            return new Outcome(id, found.kind(), current.get().state(), true, note);
        } catch (BadInputException e) {
            return new Outcome(id, found.kind(), found.state(), false, String.valueOf(e.getMessage()));
        }
    }
}
