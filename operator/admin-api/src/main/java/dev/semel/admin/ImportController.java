package dev.semel.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.Importer;
import dev.semel.web.Problem;
import dev.semel.web.Requests;
import dev.semel.web.Responses;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin/imports", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class ImportController {
    private final Operators operators;
    private final Importer importer;
    private final WorkerPool workers;

    ImportController(Operators operators, Importer importer, WorkerPool workers) {
        this.operators = operators;
        this.importer = importer;
        this.workers = workers;
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> submit(HttpRequest<?> request) {
        String operator = operators.acting(request);
        return Requests.body(request)
                .thenCompose(body ->
                        workers.answer(() -> Responses.json(202, Json.bytes(importer.submit(read(body), operator)))));
    }

    private static ImportRequest read(byte[] body) {
        try {
            JsonNode request = Json.read(body, JsonNode.class);
            if (!request.path("source").isTextual()
                    || !request.at("/file/name").isTextual()
                    || !Upload.isId(request.at("/file/id").asText())) {
                throw new Problem(400, "The body needs a source, and a file with the id, name and bytes of an upload");
            }
            return Json.read(body, ImportRequest.class);
        } catch (UncheckedIOException e) {
            throw new Problem(400, "The body is not the JSON of an import" + Json.placeOf(e));
        }
    }
}
