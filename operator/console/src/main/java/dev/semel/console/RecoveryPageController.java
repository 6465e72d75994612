package dev.semel.console;

import dev.semel.admin.RepairController;
import dev.semel.admin.WriteHoldController;
import dev.semel.console.view.DisplayFormat;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.repair.PositionReset;
import dev.semel.repair.restore.WriteGate;
import dev.semel.web.Problem;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The decisions after a restore or a loss in Kafka: going on from another position, and taking API writes again. */
@Controller(value = "/console/recovery", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record RecoveryPageController(PageHandler pages, WriteHoldController writes, RepairController repairs) {
    /** {@code lost} is null until the positions have been checked. */
    public record Decisions(
            WriteGate.WriteStatus writes, @Nullable List<PositionReset.Step> lost, Notice notice) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, context -> page(context, null, Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> decide(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                return switch (form.get("step")) {
                    case "check" -> page(context, reset(context, true), Notice.NONE);
                    case "reset" ->
                        done(
                                context,
                                "%s moved."
                                        .formatted(DisplayFormat.count(
                                                reset(context, false).size(), "position")));
                    case "release" -> {
                        var release =
                                form.query(Map.of(), "reason", "payment").as(WriteHoldController.ReleaseQuery.class);
                        writes.releaseWrites(context.operator(), release);
                        yield done(
                                context,
                                release.payment() == null
                                        ? "The API takes writes again."
                                        : "The order can be paid again.");
                    }
                    default -> throw Problem.badField("step", "must be check, reset or release");
                };
            } catch (RuntimeException e) {
                return page(context, null, Notice.of(e));
            }
        });
    }

    private List<PositionReset.Step> reset(PageContext context, boolean dryRun) {
        return repairs.resetPositions(context.operator(), new RepairController.ResetQuery(null, dryRun))
                .data();
    }

    private static HttpResponse<byte[]> done(PageContext context, String what) {
        return HtmlResponses.redirect(context.afterwards("/console/recovery", what));
    }

    private HttpResponse<byte[]> page(PageContext context, @Nullable List<PositionReset.Step> lost, Notice notice) {
        return HtmlResponses.page("recovery", context, new Decisions(writes.writeStatus(), lost, notice))
                .status(notice.status());
    }
}
