package dev.semel.console;

import dev.semel.common.BadInputException;
import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.HandlerStatus;
import dev.semel.forwarder.Recovery;
import dev.semel.web.Problem;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The handlers and merchants' webhooks, and where each resumes after a restore. */
@Controller(value = "/console/forwarding", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record ForwardingPageController(PageHandler pages, Forwarding forwarding) {
    /** {@code choices} are empty unless a restore holds the handler. */
    public record Entry(HandlerStatus status, List<Recovery.Choice> choices) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        return pages.show(
                request,
                context -> HtmlResponses.page(
                        "forwarding",
                        context,
                        forwarding.status().stream()
                                .map(status -> new Entry(
                                        status,
                                        status.heldSince() == null
                                                ? List.of()
                                                : forwarding.recoveries().choices(status.source()).stream()
                                                        .flatMap(recovery -> recovery.choices().stream())
                                                        .toList()))
                                .toList()));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> steer(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            String handler = form.get("handler");
            String operator = context.operator();
            switch (form.get("step")) {
                case "pause" -> forwarding.pause(handler, operator);
                case "resume" -> forwarding.resume(handler, operator);
                case "skip" -> {
                    if (form.get("sure").isEmpty()) {
                        throw new BadInputException(
                                "Nothing was dropped. Tick the box to say that the handler does not need these events");
                    }
                    forwarding.skip(handler, operator);
                }
                case "recover" -> forwarding.recoveries().recover(handler, form.get("from"), false, operator);
                default -> throw Problem.badField("step", "must be pause, resume, skip or recover");
            }
            return HtmlResponses.redirect("/console/forwarding");
        });
    }
}
