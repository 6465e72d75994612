package dev.semel.console;

import dev.semel.admin.BankController;
import dev.semel.admin.BankDecided;
import dev.semel.admin.PayoutController;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.Page;
import dev.semel.reconciliation.bank.BankQueries;
import dev.semel.reconciliation.payouts.PayoutQueries;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Payouts down to their lines, and which bank entries are theirs. */
@Controller(value = "/console/payouts", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record PayoutPageController(PageHandler pages, PayoutController api, BankController bank) {
    private static final int DAYS_BEFORE = 3;
    private static final int DAYS_AFTER = 21;

    /** {@code candidates} are the unmatched entries of the days around the payout. */
    public record Detail(
            PayoutQueries.PayoutDetail payout,
            List<BankQueries.BankEntryView> matched,
            Page<BankQueries.BankEntryView> candidates,
            Notice notice) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        return pages.show(
                request,
                context -> HtmlResponses.page(
                        "payouts",
                        context,
                        api.listPayouts(context.query()
                                .query(Map.of(), "state", "cursor")
                                .as(PayoutController.PayoutQuery.class))));
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, context -> page(context, id, Notice.NONE));
    }

    @Post(value = "/{id}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> decide(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            try {
                Query query = form.query(Map.of("payout", Query.text("id", id)), "entry", "difference_to", "reason");
                BankDecided decided = form.get("step").equals("unmatch")
                        ? bank.unmatchPayout(context.user(), query.as(BankController.BankUnmatchQuery.class))
                        : bank.matchPayout(context.user(), query.as(BankController.BankMatchQuery.class));
                return HtmlResponses.redirect(context.afterwards(Links.payout(id), decided.result()));
            } catch (RuntimeException e) {
                return page(context, id, Notice.of(e));
            }
        });
    }

    private HttpResponse<byte[]> page(PageContext context, String id, Notice notice) {
        Form query = context.query();
        PayoutQueries.PayoutDetail payout = api.getPayout(
                id, query.query(Map.of("limit", "100"), "cursor").as(PayoutController.PayoutLinesQuery.class));
        LocalDate sent = LocalDate.ofInstant(payout.payout().sentAt(), ZoneOffset.UTC);
        Map<String, String> around = query.get("text").isEmpty()
                ? Map.of(
                        "matched",
                        "false",
                        "from",
                        sent.minusDays(DAYS_BEFORE).toString(),
                        "to",
                        sent.plusDays(DAYS_AFTER).toString())
                : Map.of("matched", "false", "text", query.get("text"));
        Detail detail = new Detail(payout, entries(Map.of("payout", id)).data(), entries(around), notice);
        return HtmlResponses.page("payout", context, detail).status(notice.status());
    }

    private Page<BankQueries.BankEntryView> entries(Map<String, String> filter) {
        return bank.listBankEntries(new Query(filter).as(BankController.BankEntriesQuery.class));
    }
}
