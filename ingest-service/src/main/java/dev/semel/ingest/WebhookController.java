package dev.semel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.providers.Request;
import dev.semel.providers.source.Source;
import dev.semel.web.Problem;
import dev.semel.web.Requests;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

@Controller("/webhooks")
@Requires(beans = WebhookHandler.class)
record WebhookController(WebhookHandler handler) {

    @Post(value = "/{name}", consumes = MediaType.ALL, produces = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> receive(HttpRequest<?> request, @PathVariable String name) {
        Source source = handler.sources().named(name).orElseThrow(() -> new Problem(404, "No such source"));
        Map<String, String> headers = new HashMap<>();
        request.getHeaders().forEach((header, values) -> headers.put(header, String.join(",", values)));
        return Requests.body(request)
                .thenCompose(body -> handler.receive(source, new Request(headers, body)))
                .thenApply(outcome -> answer(source, outcome));
    }

    private static HttpResponse<byte[]> answer(Source source, WebhookHandler.Outcome outcome) {
        return switch (outcome) {
            case STORED -> stored(source.adapter().acknowledgement());
            case REFUSED -> new Problem(401, "The request is not authentic").response();
            case UNAVAILABLE ->
                Problem.unavailable("The event could not be stored in time. Send it again.")
                        .response();
        };
    }

    private static HttpResponse<byte[]> stored(String acknowledgement) {
        return acknowledgement.isEmpty()
                ? HttpResponse.ok()
                : HttpResponse.ok(acknowledgement.getBytes(UTF_8)).contentType(MediaType.TEXT_PLAIN_TYPE);
    }
}
