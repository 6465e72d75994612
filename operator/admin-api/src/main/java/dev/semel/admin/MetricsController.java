package dev.semel.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.swagger.v3.oas.annotations.Hidden;

@Hidden
@Controller(value = "/metrics", produces = MediaType.ALL)
@Requires(beans = PrometheusMeterRegistry.class)
record MetricsController(PrometheusMeterRegistry metrics) {
    /** Every gauge reads memory, so this does not block. */
    @Get
    HttpResponse<byte[]> scrape() {
        return HttpResponse.ok(metrics.scrape().getBytes(UTF_8))
                .contentType("text/plain; version=0.0.4; charset=utf-8");
    }
}
