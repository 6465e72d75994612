package dev.semel.console;

import dev.semel.admin.PipelineMonitor;
import dev.semel.admin.PipelineStatus;
import dev.semel.common.Health;
import dev.semel.config.ReloadState;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.topics.IngestActivity;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/console/sources", produces = MediaType.ALL)
@Requires(beans = Pages.class)
public final class SourcesController {
    public record Entry(Source source, URI url, IngestActivity.SourceActivity seen) {}

    /** Without {@code ingestIsUp}, nobody reports counts or secrets. */
    public record Listing(List<Entry> entries, boolean ingestIsUp, ReloadState configuration) {}

    private final Pages pages;
    private final Sources sources;
    private final PipelineMonitor pipeline;

    SourcesController(Pages pages, Sources sources, PipelineMonitor pipeline) {
        this.pages = pages;
        this.sources = sources;
        this.pipeline = pipeline;
    }

    @Get
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, visit -> {
            PipelineStatus status = pipeline.status();
            List<Entry> entries = status.sources().stream()
                    .flatMap(seen -> sources
                            .named(seen.source())
                            .map(source ->
                                    new Entry(source, pages.webhooks().resolve("/webhooks/" + source.name()), seen))
                            .stream())
                    .toList();
            boolean ingestIsUp = status.stages().stream()
                    .anyMatch(stage -> stage.name().equals("ingest") && stage.state() == Health.State.UP);
            return Html.page(
                    "sources",
                    visit,
                    new Listing(entries, ingestIsUp, ingestIsUp ? pipeline.configuration() : sources.state()));
        });
    }
}
