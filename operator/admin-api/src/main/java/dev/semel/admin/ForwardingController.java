package dev.semel.admin;

import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.HandlerStatus;
import dev.semel.web.Responses;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

@Controller(value = "/admin/forwarding", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class ForwardingController {
    private final Operators operators;
    private final Forwarding forwarding;
    private final WorkerPool workers;

    ForwardingController(Operators operators, Forwarding forwarding, WorkerPool workers) {
        this.operators = operators;
        this.forwarding = forwarding;
        this.workers = workers;
    }

    @Get
    CompletableFuture<HttpResponse<byte[]>> status(HttpRequest<?> request) {
        operators.of(request);
        return workers.answer(() -> Responses.list(forwarding.status()));
    }

    @Post(value = "/{source}/pause", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> pause(HttpRequest<?> request, @PathVariable String source) {
        return act(request, operator -> forwarding.pause(source, operator));
    }

    @Post(value = "/{source}/resume", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> resume(HttpRequest<?> request, @PathVariable String source) {
        return act(request, operator -> forwarding.resume(source, operator));
    }

    @Post(value = "/{source}/skip", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> skip(HttpRequest<?> request, @PathVariable String source) {
        return act(request, operator -> forwarding.skip(source, operator));
    }

    private CompletableFuture<HttpResponse<byte[]>> act(
            HttpRequest<?> request, Function<String, HandlerStatus> change) {
        String operator = operators.acting(request);
        return workers.answer(() -> Responses.json(change.apply(operator)));
    }
}
