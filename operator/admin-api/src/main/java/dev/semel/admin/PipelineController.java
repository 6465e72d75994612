package dev.semel.admin;

import dev.semel.config.Mode;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.providers.Example;
import dev.semel.providers.source.Source;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.Requests;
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
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class PipelineController {
    private final Operators operators;
    private final WorkerPool workers;
    private final PipelineMonitor pipeline;
    private final EventTail tail;
    private final WebhookSender sender;

    PipelineController(
            Operators operators, WorkerPool workers, PipelineMonitor pipeline, EventTail tail, WebhookSender sender) {
        this.operators = operators;
        this.workers = workers;
        this.pipeline = pipeline;
        this.tail = tail;
        this.sender = sender;
    }

    @Get("/status")
    CompletableFuture<HttpResponse<byte[]>> status(HttpRequest<?> request) {
        operators.of(request);
        return workers.answer(() -> Responses.json(pipeline.status()));
    }

    @Get("/events")
    CompletableFuture<HttpResponse<byte[]>> events(HttpRequest<?> request) {
        operators.of(request);
        Query query = new Query(request, "cursor", "since");
        Instant since = query.get("since", Times::parse).orElse(null);
        return workers.answer(() -> Responses.json(tail.next(query.get("cursor"), since)));
    }

    /** Signs and delivers the body, or an example. A token alone must not be enough to forge live events. */
    @Post(value = "/sources/{name}/send", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> send(HttpRequest<?> request, @PathVariable String name) {
        operators.of(request);
        Query query = new Query(request, "example", "label", "times");
        Source source = sender.source(name);
        if (source.mode() == Mode.LIVE) {
            throw new Problem(
                    403,
                    "Source " + name + " is live. To sign for it, give semel send its configuration with --config.");
        }
        Optional<Example> example = query.get("example", Values.oneOf(Example.class));
        String label = query.get("label", Values::name).orElse("example");
        int times =
                query.get("times", Values.integer(1, WebhookSender.MOST_TIMES)).orElse(1);
        return Requests.body(request)
                .thenCompose(body -> workers.answer(() -> Responses.json(sender.send(
                        source,
                        example.map(kind -> sender.example(source, kind, label)).orElse(body),
                        times))));
    }
}
