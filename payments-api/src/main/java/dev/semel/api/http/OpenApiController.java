package dev.semel.api.http;

import dev.semel.common.Json;
import dev.semel.web.Responses;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import org.yaml.snakeyaml.Yaml;

@Controller(produces = MediaType.ALL)
@Requires(beans = Merchants.class)
final class OpenApiController {
    private final byte[] document =
            Json.bytes(new Yaml().<Object>load(OpenApiController.class.getResourceAsStream("/openapi.yaml")));

    @Get(uris = {"/openapi.json", "/v1/openapi.json"})
    HttpResponse<byte[]> document() {
        return Responses.json(200, document);
    }
}
