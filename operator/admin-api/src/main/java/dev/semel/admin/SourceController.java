package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;
import static java.util.Objects.requireNonNullElseGet;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.config.Mode;
import dev.semel.config.Values;
import dev.semel.ledger.Books;
import dev.semel.providers.Example;
import dev.semel.providers.diagnosis.CapturedRequest;
import dev.semel.providers.diagnosis.Diagnosis;
import dev.semel.providers.diagnosis.Explanation;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@OperatorApi
@Controller(value = "/admin/sources", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
public record SourceController(
        PipelineMonitor pipeline, Sources sources, WebhookSender sender, Books books, Approvals approvals) {

    record SendQuery(
            @QueryValue @Nullable Example example,
            @QueryValue(defaultValue = "example") String label,

            @QueryValue(defaultValue = "1") @Schema(minimum = "1", maximum = "" + WebhookSender.MOST_TIMES)
            int times) {}

    public record ExplainQuery(@QueryValue @Nullable Instant at) {}

    /** List the sources, with what ingest has accepted and refused. */
    @Get
    SourceOverview listSources() {
        return SourceOverview.read(pipeline.running(), sources, sender);
    }

    /** Sign and deliver the body, or an example. A live source is refused, so that a token cannot forge its events. */
    @Post("/{name}/send")
    WebhookSender.Sent sendEvent(
            @RequestAttribute(OPERATOR) Operator operator,
            String name,
            @RequestBean SendQuery query,
            @Body byte[] event) {
        Source source = sender.source(name);
        if (source.mode() == Mode.LIVE) {
            throw approvals
                    .operators()
                    .refusal(
                            operator,
                            "sending an event to " + source.name(),
                            "Source " + name
                                    + " is live. To sign for it, give semel send its configuration with --config.");
        }
        if (approvals.settings().required()) {
            throw approvals
                    .operators()
                    .refusal(
                            operator,
                            "sending an event to " + source.name(),
                            "With approvals.required, nobody books events on their word alone. To sign for a source, give semel send its configuration with --config.");
        }
        String label = Query.parse("label", query.label(), Values::name).orElseThrow();
        approvals.operators().record(operator, "send event", Map.of("source", source.name()));
        return sender.send(
                source,
                query.example() == null ? event : sender.example(source, query.example(), label),
                query.times());
    }

    /** Explain why a captured request is accepted or refused. It is neither stored nor delivered. */
    @Post("/{name}/explain")
    public Explanation explainRequest(
            @RequestAttribute(OPERATOR) Operator operator,
            String name,
            @RequestBean ExplainQuery query,
            @Body byte[] capture) {
        Source source = sender.source(name);
        approvals.operators().record(operator, "explain request", Map.of("source", source.name()));
        return Diagnosis.of(
                sources,
                source,
                CapturedRequest.parse(capture),
                requireNonNullElseGet(query.at(), books.clock()::instant));
    }
}
