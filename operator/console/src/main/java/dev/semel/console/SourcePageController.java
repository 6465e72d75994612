package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.admin.BackfillQuery;
import dev.semel.admin.PipelineMonitor;
import dev.semel.admin.PipelineStatus;
import dev.semel.admin.RepairController;
import dev.semel.admin.SourceController;
import dev.semel.config.ReloadState;
import dev.semel.console.view.Links;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.topics.IngestActivity;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/console/sources", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record SourcePageController(
        PageHandler pages, Sources sources, PipelineMonitor pipeline, RepairController repairs, SourceController api) {
    public record Entry(Source source, URI url, IngestActivity.SourceActivity seen) {}

    /** Counts and secrets are known only while ingest is up. */
    public record Listing(List<Entry> entries, boolean ingestIsUp, ReloadState configuration) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, context -> {
            PipelineMonitor.Snapshot snapshot = pipeline.snapshot();
            PipelineStatus status = snapshot.status();
            List<IngestActivity.SourceActivity> counted = status.sources();
            List<Entry> entries = (counted != null ? counted : uncounted())
                    .stream()
                            .flatMap(seen -> sources
                                    .named(seen.source())
                                    .map(source -> new Entry(
                                            source, pages.webhooks().resolve("/webhooks/" + source.name()), seen))
                                    .stream())
                            .toList();

            return HtmlResponses.page(
                    "sources", context, new Listing(entries, status.isUp("ingest"), snapshot.configuration()));
        });
    }

    @Post(value = "/{name}/backfill", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> backfill(HttpRequest<?> request, @PathVariable String name) {
        return pages.change(
                request,
                (context, form) -> HtmlResponses.redirect(Links.job(repairs.startBackfill(
                        context.operator(),
                        name,
                        form.query(Map.of(), "since", "dry_run").as(BackfillQuery.class)))));
    }

    @Post(value = "/{name}/explain", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> explain(HttpRequest<?> request, @PathVariable String name) {
        return pages.change(request, (context, form) -> {
            // A browser turns each line feed in a text area into CR LF.
            byte[] capture =
                    String.join("", form.all("capture")).replace("\r\n", "\n").getBytes(UTF_8);
            var query = form.query(Map.of(), "at").as(SourceController.ExplainQuery.class);
            return HtmlResponses.page("explanation", context, api.explainRequest(context.user(), name, query, capture));
        });
    }

    private List<IngestActivity.SourceActivity> uncounted() {
        return sources.all().stream()
                .map(source ->
                        new IngestActivity.SourceActivity(source.name(), 0, Map.of(), 0, null, List.of(), List.of()))
                .toList();
    }
}
