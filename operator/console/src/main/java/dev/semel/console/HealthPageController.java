package dev.semel.console;

import dev.semel.common.Json;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.concurrent.CompletableFuture;

/** What each open page asks every few seconds. */
@Controller(value = "/console/health", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
record HealthPageController(PageHandler pages) {
    @Get
    CompletableFuture<HttpResponse<byte[]>> show() {
        return pages.status()
                .now()
                .thenApply(trouble -> HtmlResponses.answer(HttpStatus.OK)
                        .contentType(MediaType.APPLICATION_JSON)
                        .body(Json.bytes(trouble)));
    }
}
