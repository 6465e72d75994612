package dev.semel.console;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.CaseDecision;
import dev.semel.config.Values;
import dev.semel.console.view.CaseView;
import dev.semel.console.view.Form;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.payloads.PayloadReader;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.topics.Cluster;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.access.Permission;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.List;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/console/cases", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record CasePageController(
        PageHandler pages, Books books, Sources sources, Cluster cluster, CaseResolver resolver, Approvals approvals) {
    private static final int PAGE = 50;

    public record Listing(CaseState state, Page<Cases.Case> cases, List<String> sources) {}

    /** {@code form} is what the operator had entered, so that a refusal loses none of it. */
    public record Detail(
            CaseView file, Form form, Notice notice, boolean mayRetry, boolean mayDecide, boolean needsApproval) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        return pages.show(request, context -> {
            Form query = context.query();
            CaseState state = query.get("state", Values.oneOf(CaseState.class)).orElse(CaseState.OPEN);
            CaseKind kind = query.get("kind", Values.oneOf(CaseKind.class)).orElse(null);
            List<Source> theirs = sources.all().stream()
                    .filter(source -> context.user().may(Permission.VIEW, source.merchant()))
                    .toList();
            List<String> within = query.get(
                            "source",
                            name -> theirs.stream()
                                    .filter(source -> source.name().equals(name))
                                    .findFirst()
                                    .map(source -> List.of(source.account()))
                                    .orElseThrow(() -> new IllegalArgumentException("is not one of your sources")))
                    .orElseGet(() -> context.user().may(Permission.VIEW, null)
                            ? null
                            : context.user().accounts(Permission.VIEW, books.accounts()));
            Cursor after = query.get("cursor", Cursor::parse).orElse(null);
            Page<Cases.Case> cases = books.snapshot(sql -> books.cases().list(sql, state, kind, within, after, PAGE));
            List<String> names = theirs.stream().map(Source::name).toList();
            return HtmlResponses.page("cases", context, new Listing(state, cases, names));
        });
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, context -> page(context, id, Form.parse(""), Notice.NONE));
    }

    @Post(value = "/{id}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> act(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(
                request, (context, form) -> page(context, id, form, act(find(context, id), context.user(), form)));
    }

    private Notice act(Cases.Case found, Operator user, Form form) {
        String operator = user.name();
        boolean isRetry = form.get("step").equals("retry");
        pages.operators()
                .require(
                        user,
                        isRetry ? Permission.RETRY : Permission.DECIDE_CASES,
                        books.accounts().merchantOf(found.account()).orElse(null),
                        (isRetry ? "retrying " : "resolving ") + found.id());
        try (PayloadReader payloads = resolver.payloads()) {
            CaseResolver.Decision decision = form.get("decision", Values.oneOf(CaseResolver.Decision.class))
                    .orElse(CaseResolver.Decision.NONE);
            return Notice.done(
                    switch (form.get("step")) {
                        case "retry" -> resolver.retry(found, operator, false, payloads);
                        case "resolve" -> {
                            approvals.holdIfRequired(
                                    user, new CaseDecision(List.of(found.id()), decision, form.get("reason")));
                            yield resolver.resolve(found, decision, operator, form.get("reason"), false, payloads);
                        }
                        case "preview" ->
                            "Nothing has changed yet. Resolving would give: "
                                    + resolver.resolve(found, decision, operator, "preview", true, payloads);
                        default -> throw Problem.badField("step", "must be retry, resolve or preview");
                    });
        } catch (RuntimeException e) {
            return Notice.of(e);
        }
    }

    private HttpResponse<byte[]> page(PageContext context, String id, Form form, Notice notice) {
        Cases.Case found = find(context, id);
        Detail detail = new Detail(
                CaseView.read(books, pages.payloadsFor(context, books, cluster), found),
                form,
                notice,
                context.user().mayIn(Permission.RETRY, books.accounts(), found.account()),
                context.user().mayIn(Permission.DECIDE_CASES, books.accounts(), found.account()),
                approvals.settings().required());
        return HtmlResponses.page("caseDetail", context, detail).status(notice.status());
    }

    private Cases.Case find(PageContext context, String id) {
        return books.snapshot(sql -> books.cases().find(sql, Query.text("id", id)))
                .filter(found -> context.user().mayIn(Permission.VIEW, books.accounts(), found.account()))
                .orElseThrow(() -> new Problem(404, "No such case"));
    }
}
