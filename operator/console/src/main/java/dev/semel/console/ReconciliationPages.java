package dev.semel.console;

import static java.util.Objects.requireNonNullElse;

import dev.semel.admin.CsvResponses;
import dev.semel.api.http.Reads;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.config.Values;
import dev.semel.database.Page;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.store.ResultSheet;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

@Controller(value = "/console/reconciliation", produces = MediaType.ALL)
@Requires(beans = Pages.class)
public final class ReconciliationPages {
    private static final int PAGE = 50;

    /** {@code discrepancies} is null until the job is done, and again once its results have expired. */
    public record Run(Job<?, ?> job, @Nullable Page<RunResults.Discrepancy> discrepancies) {}

    private final Pages pages;
    private final Books books;
    private final Sources sources;
    private final Reconciler reconciler;
    private final Reads reads;

    ReconciliationPages(Pages pages, Books books, Sources sources, Reconciler reconciler, Reads reads) {
        this.pages = pages;
        this.books = books;
        this.sources = sources;
        this.reconciler = reconciler;
        this.reads = reads;
    }

    @Get
    CompletableFuture<HttpResponse<byte[]>> form(HttpRequest<?> request) {
        return pages.show(request, visit -> form(visit, visit.query(), Notice.NONE));
    }

    /** The page's script has sent the files in pieces, and lists them in the form. */
    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> submit(HttpRequest<?> request) {
        return pages.change(request, (visit, form) -> {
            Function<String, Optional<String>> given = name -> form.get(name, Function.identity());
            try {
                return Html.redirect(Links.job(reconciler.submit(
                        new Reconciler.Request(
                                form.get("source"),
                                uploads(form),
                                given.apply("time_zone").orElse(null),
                                given.apply("date_order").orElse(null),
                                given.apply("decimal_mark").orElse(null)),
                        visit.operator())));
            } catch (RuntimeException e) {
                return form(visit, form, Notice.of(e));
            }
        });
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, visit -> {
            int after =
                    visit.query().get("cursor", Values.integer(0, 999_999_999)).orElse(0);
            return Html.page(
                    "reconciliationJob",
                    visit,
                    books.database()
                            .snapshot(sql -> new Run(
                                    JobForm.find(sql, Reconciler.KIND, id),
                                    RunResults.exist(sql, id)
                                            ? RunResults.discrepancies(sql, id, after, PAGE)
                                            : null)));
        });
    }

    @Get("/{id}/sheet.csv")
    CompletableFuture<HttpResponse<?>> download(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, visit -> {
                    if (!books.database().snapshot(sql -> RunResults.exist(sql, Query.text("id", id)))) {
                        throw new Problem(404, "No such finished reconciliation, or its results have expired");
                    }
                    return Html.answer(HttpStatus.OK);
                })
                .thenCompose(allowed -> allowed.code() == 200
                        ? CsvResponses.download(
                                reads, books, "reconciliation.csv", (sql, cursor) -> ResultSheet.page(sql, id, cursor))
                        : CompletableFuture.completedFuture(allowed));
    }

    private static List<Upload> uploads(Form form) {
        try {
            return Arrays.asList(requireNonNullElse(Json.read(form.get("uploads"), Upload[].class), new Upload[0]));
        } catch (UncheckedIOException e) {
            throw new BadInputException(
                    "No report arrived. Uploading needs JavaScript; without it, use semel reconcile");
        }
    }

    private HttpResponse<byte[]> form(Visit visit, Form form, Notice notice) {
        return JobForm.page("reconciliation", Reconciler.KIND, books, sources, visit, form, notice);
    }
}
