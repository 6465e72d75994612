package dev.semel.console;

import dev.semel.admin.approval.Approval;
import dev.semel.admin.approval.ApprovalState;
import dev.semel.admin.approval.Approvals;
import dev.semel.config.Values;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.web.Problem;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

@Controller(value = "/console/approvals", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record ApprovalPageController(PageHandler pages, Approvals approvals) {
    private static final int PAGE = 50;

    public record Listing(Page<Approval> requests, boolean required) {}

    /** {@code job} is the one that the approval started. */
    public record Detail(Approval request, @Nullable Job<?, ?> job, boolean mayDecide, boolean isOwn, Notice notice) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        return pages.show(request, context -> {
            ApprovalState state = context.query()
                    .get("state", Values.oneOf(ApprovalState.class))
                    .orElse(null);
            Cursor after = context.query().get("cursor", Cursor::parse).orElse(null);
            return HtmlResponses.page(
                    "approvals",
                    context,
                    new Listing(
                            approvals.list(context.user(), state, after, PAGE),
                            approvals.settings().required()));
        });
    }

    @Get("/{id}")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, context -> page(context, id, Notice.NONE));
    }

    @Post(value = "/{id}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> decide(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            try {
                Approval decided = switch (form.get("step")) {
                    case "approve" -> approvals.approve(context.user(), id);
                    case "reject" -> approvals.reject(context.user(), id, form.orNull("reason"));
                    default -> throw Problem.badField("step", "must be approve or reject");
                };
                return HtmlResponses.redirect(Links.approval(decided.id()));
            } catch (RuntimeException e) {
                return page(context, id, Notice.of(e));
            }
        });
    }

    private HttpResponse<byte[]> page(PageContext context, String id, Notice notice) {
        Approval found = approvals.find(context.user(), id);
        Detail detail = new Detail(
                found,
                Optional.ofNullable(found.jobId())
                        .flatMap(job -> approvals.tools().books().snapshot(sql -> Jobs.find(sql, job)))
                        .orElse(null),
                context.user().may(found.kind().permission(), found.merchant()),
                approvals.isAskedBy(found, context.user()),
                notice);
        return HtmlResponses.page("approval", context, detail).status(notice.status());
    }
}
