package dev.semel.console;

import static java.util.Objects.requireNonNullElse;

import dev.semel.admin.BookBalances;
import dev.semel.admin.BooksController;
import dev.semel.console.view.DisplayFormat;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.Page;
import dev.semel.ledger.general.OpeningBalances;
import dev.semel.ledger.general.PostedEntries;
import dev.semel.providers.source.Source;
import dev.semel.reconciliation.balance.Suspense;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Balances for any date, the entries behind each, opening balances, and amounts that leave suspense. */
@Controller(value = "/console", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record BooksPageController(PageHandler pages, BooksController api) {
    public static final List<String> FIGURE =
            List.of("source", "sub_account", "currency", "account", "kind", "from", "before");

    public record Overview(
            BookBalances balances,
            ZoneId zone,
            List<OpeningBalances.OpeningBalance> openings,
            List<String> sources,
            Form form,
            Notice notice) {}

    public record Behind(BooksController.EntriesQuery of, Page<PostedEntries.PostedEntry> entries) {}

    @Get("/books")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, context -> page(context, Form.parse(""), Notice.NONE));
    }

    @Post(value = "/books", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> changeOpening(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                boolean isRemoval = form.get("step").equals("remove");
                Query query = form.query(
                        Map.of("balance", form.minorUnits("balance")),
                        "source",
                        "sub_account",
                        "account",
                        "currency",
                        "as_of");
                if (isRemoval) {
                    api.removeOpeningBalance(context.user(), query.as(BooksController.OpeningRemovalQuery.class));
                } else {
                    api.setOpeningBalance(context.user(), query.as(BooksController.OpeningQuery.class));
                }
                return HtmlResponses.redirect(context.afterwards(
                        "/console/books",
                        isRemoval ? "The opening balance is removed." : "The opening balance is set."));
            } catch (RuntimeException e) {
                return page(context, form, Notice.of(e));
            }
        });
    }

    @Get("/books/entries")
    CompletableFuture<HttpResponse<byte[]>> entries(HttpRequest<?> request) {
        return pages.show(request, context -> {
            Form fields = context.query();
            var query = fields.query(Map.of("cursor", fields.get("cursor")), FIGURE.toArray(String[]::new))
                    .as(BooksController.EntriesQuery.class);
            return HtmlResponses.page("entries", context, new Behind(query, api.listEntries(query)));
        });
    }

    @Post(value = "/cases/{id}/assign", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> assign(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            Suspense.Assignment done = api.assignAmount(
                    context.user(),
                    form.query(Map.of("case_id", Query.text("id", id)), "account", "reason")
                            .as(BooksController.AssignQuery.class));
            return HtmlResponses.redirect(context.afterwards(
                    Links.caseDetail(done.caseId()),
                    "%s now stands in %s."
                            .formatted(
                                    DisplayFormat.money(Math.abs(done.amount()), done.currency()),
                                    DisplayFormat.label(done.account()))));
        });
    }

    private HttpResponse<byte[]> page(PageContext context, Form form, Notice notice) {
        Query query = context.query().query(Map.of(), "as_of", "zone", "source");
        var asked = query.as(BooksController.BookBalancesQuery.class);
        Overview page = new Overview(
                api.getBookBalances(asked),
                requireNonNullElse(asked.zone(), api.periods().zone()),
                api.listOpeningBalances(query.as(BooksController.OpeningListQuery.class))
                        .data(),
                api.sources().all().stream().map(Source::name).toList(),
                form,
                notice);
        return HtmlResponses.page("books", context, page).status(notice.status());
    }
}
