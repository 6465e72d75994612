package dev.semel.console;

import java.util.concurrent.CompletableFuture;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import dev.semel.common.Json;
import io.micronaut.http.MediaType;
import io.micronaut.context.annotation.Requires;

/** What each open page asks every few seconds. */
@Controller(value = "/console/health", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
record HealthPageController(PageHandler pages) {
    @Get
    CompletableFuture<HttpResponse<byte[]>> show() {
        return pages.status().now().thenApply(trouble ->
                HtmlResponses.answer(HttpStatus.OK).contentType(MediaType.APPLICATION_JSON).body(Json.bytes(trouble)));
    }
}
