package dev.semel.console;

import dev.semel.admin.ClosingController;
import dev.semel.admin.ExportController;
import dev.semel.admin.access.Operator;
import dev.semel.common.OperatorException;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.providers.source.Source;
import dev.semel.reconciliation.closing.Closing;
import dev.semel.reconciliation.closing.MonthStatement;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A month's statement, closing and reopening it, and its exports. */
@Controller(value = "/console/months", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record MonthPageController(
        PageHandler pages,
        ClosingController api,
        ExportController exports,
        @Named(WorkerPool.OPERATE) WorkerPool exporters) {
    /**
     * {@code statement} is null until a month is chosen.
     *
     * @param isJudged whether the statement says if it ties. Comparing a busy month takes seconds, so it follows the figures
     */
    public record Month(
            Closing.ClosedMonths closed,
            String lastMonth,
            @Nullable MonthStatement statement,
            boolean isJudged,
            List<String> sources,
            Form form,
            Notice notice) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, context -> page(context, context.query(), false, Notice.NONE));
    }

    @Get("/compared")
    CompletableFuture<HttpResponse<?>> compare(HttpRequest<?> request) {
        return pages.showSlowly(request, context -> page(context, context.query(), true, Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> change(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                change(context.user(), form);
                return HtmlResponses.redirect(Links.to("/console/months", "month", form.get("month")));
            } catch (RuntimeException e) {
                return page(context, form, true, Notice.of(e));
            }
        });
    }

    @Get("/export")
    CompletableFuture<HttpResponse<?>> export(HttpRequest<?> request) {
        return pages.download(request, exporters, context -> () -> {
            Query query = context.query().query(Map.of(), "month", "format", "source", "currency");
            try {
                return context.query().get("format").equals("statement")
                        ? api.downloadMonthStatement(query.as(ClosingController.MonthQuery.class))
                        : exports.exportMonth(query.as(ExportController.ExportQuery.class));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void change(Operator operator, Form form) {
        Query query = form.query(
                Map.of("balance", form.minorUnits("balance")), "month", "reason", "source", "sub_account", "currency");
        switch (form.get("step")) {
            case "close" -> {
                if (!api.closeMonth(operator, query.as(ClosingController.ClosingQuery.class))
                        .closed()) {
                    throw new OperatorException(
                            "The month does not tie, so it stays open. Mend its differences, or give a reason to accept them");
                }
            }
            case "reopen" -> api.reopenMonth(operator, query.as(ClosingController.ClosingQuery.class));
            case "confirm" -> api.confirmBalance(operator, query.as(ClosingController.ConfirmQuery.class));
            default -> throw Problem.badField("step", "must be close, reopen or confirm");
        }
    }

    private HttpResponse<byte[]> page(PageContext context, Form form, boolean compare, Notice notice) {
        Closing closing = api.closing();
        String month = form.orNull("month");
        MonthStatement statement = month == null
                ? null
                : compare
                        ? api.getMonthStatement(new ClosingController.MonthQuery(month, null))
                        : closing.figures(ClosingController.month(month));
        Month page = new Month(
                api.listClosedMonths(),
                YearMonth.from(closing.books().now().atZone(closing.periods().zone()))
                        .minusMonths(1)
                        .toString(),
                statement,
                compare || (statement != null && statement.closed() != null),
                api.sources().all().stream().map(Source::name).toList(),
                form,
                notice);
        return HtmlResponses.page("months", context, page).status(notice.status());
    }
}
