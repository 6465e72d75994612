package dev.semel.console;

import static java.util.stream.Collectors.joining;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.approval.Previews;
import dev.semel.admin.change.CaseDecision;
import dev.semel.common.BadInputException;
import dev.semel.config.Values;
import dev.semel.console.view.CaseAdvice;
import dev.semel.console.view.CaseChoices;
import dev.semel.console.view.CaseRow;
import dev.semel.console.view.CaseView;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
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
import dev.semel.repair.backfill.BackfillJob;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Controller(value = "/console/cases", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record CasePageController(
        PageHandler pages, Books books, Sources sources, Cluster cluster, CaseResolver resolver, Approvals approvals) {
    private static final int PAGE = 50;

    public record Listing(
            CaseState state,
            List<CaseRow> rows,
            long count,
            @Nullable String nextCursor,
            List<String> sources) {}

    /** {@code form} is what the operator had entered, so that a refusal loses none of it. */
    public record Detail(
            CaseView file,
            CaseChoices choices,
            String advice,
            @Nullable String nextCase,
            Form form,
            Notice notice,
            boolean mayRetry,
            boolean mayDecide,
            boolean needsApproval) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        return pages.show(request, context -> {
            Form query = context.query();
            CaseState state = query.get("state", Values.oneOf(CaseState.class)).orElse(CaseState.OPEN);
            CaseKind kind = query.get("kind", Values.oneOf(CaseKind.class)).orElse(null);
            List<String> within = within(context, query, Permission.VIEW);
            Cursor after = query.get("cursor", Cursor::parse).orElse(null);
            List<String> names =
                    theirs(context, Permission.VIEW).map(Source::name).toList();
            return HtmlResponses.page("cases", context, books.snapshot(sql -> {
                Page<Cases.Case> cases = books.cases().list(sql, state, kind, within, after, PAGE);
                return new Listing(
                        state,
                        CaseRow.of(sql, books, cases.data()),
                        Cases.count(sql, state, kind, within),
                        cases.nextCursor(),
                        names);
            }));
        });
    }

    /** Begins the preview of one decision for the cases that are ticked, or for all that match. */
    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> previewMany(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            CaseKind kind = form.get("kind", Values.oneOf(CaseKind.class)).orElse(null);
            List<String> within = within(context, form, Permission.DECIDE_CASES);
            List<Cases.Case> chosen = form.get("all").isEmpty()
                    ? form.all("case").stream()
                            .distinct()
                            .map(id -> find(context, id))
                            .toList()
                    : books.snapshot(sql -> books.cases()
                                    .list(sql, CaseState.OPEN, kind, within, null, CaseDecision.MOST_CASES + 1))
                            .data();
            if (chosen.isEmpty()) {
                throw new BadInputException("No case is chosen. Tick some, or choose all that match");
            }
            chosen.stream()
                    .map(Cases.Case::account)
                    .distinct()
                    .forEach(account -> pages.operators()
                            .require(
                                    context.user(),
                                    Permission.DECIDE_CASES,
                                    books.accounts().merchantOf(account).orElse(null),
                                    "resolving cases"));
            CaseResolver.Decision decision = form.get("decision", Values.oneOf(CaseResolver.Decision.class))
                    .orElse(CaseResolver.Decision.NONE);
            if (decision == CaseResolver.Decision.NONE
                    && chosen.stream().anyMatch(found -> found.kind() == CaseKind.UNRESOLVED_PAYMENT)) {
                throw new BadInputException(
                        "An unresolved payment needs an outcome, or its order stays blocked. Filter by kind, and decide those apart");
            }
            CaseDecision change =
                    new CaseDecision(chosen.stream().map(Cases.Case::id).toList(), decision, form.get("reason"));
            return HtmlResponses.redirect(Links.job(new Previews(approvals).begin(context.user(), change)));
        });
    }

    /** Null for every account. */
    private @Nullable List<String> within(PageContext context, Form form, Permission permission) {
        return form.get(
                        "source",
                        name -> theirs(context, permission)
                                .filter(source -> source.name().equals(name))
                                .findFirst()
                                .map(source -> List.of(source.account()))
                                .orElseThrow(() -> new IllegalArgumentException("must be one of "
                                        + theirs(context, permission)
                                                .map(Source::name)
                                                .collect(joining(", ")))))
                .orElseGet(() -> context.user().may(permission, null)
                        ? null
                        : context.user().accounts(permission, books.accounts()));
    }

    private Stream<Source> theirs(PageContext context, Permission permission) {
        return sources.all().stream().filter(source -> context.user().may(permission, source.merchant()));
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, context -> page(context, id, Form.parse(""), Notice.NONE));
    }

    @Post(value = "/{id}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> act(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            Cases.Case found = find(context, id);
            Notice notice = act(found, context.user(), form);
            // After a change the browser is sent on, so that reloading does not make it again.
            return notice.isFailure() || form.get("step").equals("preview")
                    ? page(context, id, form, notice)
                    : HtmlResponses.redirect(context.afterwards(Links.caseDetail(found.id()), notice.text()));
        });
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
        CaseView file = CaseView.read(books, pages.payloadsFor(context, books, cluster), found);
        boolean mayDecide = context.user().mayIn(Permission.DECIDE_CASES, books.accounts(), found.account());
        Detail detail = new Detail(
                file,
                mayDecide
                        ? CaseChoices.of(file, decision -> resolver.objection(found, decision, context.operator()))
                        : CaseChoices.NONE,
                CaseAdvice.of(
                        found,
                        sources.named(found.source())
                                .filter(source -> BackfillJob.whyNot(source).isEmpty())
                                .isPresent()),
                found.state() == CaseState.OPEN ? null : nextOpen(found),
                form,
                notice,
                context.user().mayIn(Permission.RETRY, books.accounts(), found.account()),
                mayDecide,
                approvals.settings().required());
        return HtmlResponses.page("caseDetail", context, detail).status(notice.status());
    }

    private @Nullable String nextOpen(Cases.Case like) {
        return books
                .snapshot(sql -> books.cases().list(sql, CaseState.OPEN, like.kind(), List.of(like.account()), null, 1))
                .data()
                .stream()
                .findFirst()
                .map(Cases.Case::id)
                .orElse(null);
    }

    private Cases.Case find(PageContext context, String id) {
        return books.snapshot(sql -> books.cases().find(sql, Query.text("id", id)))
                .filter(found -> context.user().mayIn(Permission.VIEW, books.accounts(), found.account()))
                .orElseThrow(() -> new Problem(404, "No such case"));
    }
}
