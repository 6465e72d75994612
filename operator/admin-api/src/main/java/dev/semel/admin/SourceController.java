package dev.semel.admin;

import dev.semel.config.Times;
import dev.semel.ledger.Books;
import dev.semel.providers.diagnosis.CapturedRequest;
import dev.semel.providers.diagnosis.Diagnosis;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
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
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin/sources", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class SourceController {
    private final Operators operators;
    private final WorkerPool workers;
    private final Cluster cluster;
    private final Sources sources;
    private final WebhookSender sender;
    private final Clock clock;

    SourceController(
            Operators operators,
            WorkerPool workers,
            Cluster cluster,
            Sources sources,
            WebhookSender sender,
            Books books) {
        this.operators = operators;
        this.workers = workers;
        this.cluster = cluster;
        this.sources = sources;
        this.sender = sender;
        this.clock = books.clock();
    }

    @Get
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        operators.of(request);
        return workers.answer(() -> Responses.json(SourceOverview.read(cluster, sources, sender, clock.instant())));
    }

    /** The body is a captured request. It is neither stored nor delivered. */
    @Post(value = "/{name}/explain", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> explain(HttpRequest<?> request, @PathVariable String name) {
        operators.of(request);
        Instant at = new Query(request, "at").get("at", Times::parse).orElseGet(clock::instant);
        Source source = sender.source(name);
        return Requests.body(request)
                .thenCompose(capture -> workers.answer(
                        () -> Responses.json(Diagnosis.of(sources, source, CapturedRequest.parse(capture), at))));
    }
}
